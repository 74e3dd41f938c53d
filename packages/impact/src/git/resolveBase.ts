import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { tryGit } from "./git.ts"
import type { Branch, Repository } from "./Repository.ts"

export interface Base {
  readonly ref: string
  /** Where the ref and `HEAD` part ways. */
  readonly commit: string
}

const fetchFor = (ref: string) => {
  const branch = /^origin\/([\w./-]+)$/.exec(ref)?.[1] ?? (/^(?!HEAD|v?\d)[\w./-]+$/.test(ref) ? ref : undefined)
  return branch ? `origin ${branch}:${ref === branch ? "" : "refs/remotes/"}${ref}` : "--tags origin"
}

/** Without a `ref`, the base is the default branch; in a full clone that has none, it is `HEAD`. */
export const resolveBase = (
  { root, isShallow }: Repository,
  head: string,
  defaultBranch: Branch | undefined,
  given: string | undefined
): Effect.Effect<Base, VeraError> =>
  Effect.gen(function* () {
    const ref = given ?? defaultBranch?.ref ?? (isShallow ? "origin/main" : "HEAD")
    if (ref === defaultBranch?.ref && defaultBranch.commit === head) return { ref, commit: head }
    const { code, stdout } = yield* tryGit(root, ["merge-base", "--end-of-options", ref, head])
    if (code === 0) return { ref, commit: `${stdout}`.trim() }
    if (isShallow)
      return yield* new VeraError({
        code: "shallow_clone",
        message: `This shallow clone lacks the history shared with "${ref}". Run: git fetch --unshallow ${fetchFor(ref)}\nIn GitHub Actions, give actions/checkout "fetch-depth: 0".`
      })
    const message =
      code === 1
        ? `"${ref}" shares no history with this branch. Name another base with --base.`
        : `There is no branch, tag or commit "${ref}" in this clone. Fetch it, or name another with --base${defaultBranch ? `, such as ${defaultBranch.ref}` : ""}.`
    return yield* new VeraError({ code: "base_not_found", message })
  })
