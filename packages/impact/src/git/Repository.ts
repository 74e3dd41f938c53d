import { resolve } from "node:path"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { git, tryGit } from "./git.ts"

export interface Repository {
  /** Absolute, with links resolved. */
  readonly root: string
  readonly isShallow: boolean
}

export const findRepository = (cwd: string): Effect.Effect<Repository, VeraError> =>
  Effect.gen(function* () {
    const { code, stdout, stderr } = yield* tryGit(cwd, [
      "rev-parse",
      ...["--show-toplevel", "--is-shallow-repository", "--verify", "--quiet", "HEAD"]
    ])
    const [root, isShallow] = `${stdout}`.split(/\r?\n/)
    if (!root) {
      const message = /not a git repository/.test(stderr)
        ? `${cwd} is not in a git repository. Go to your project, or run "git init" and commit it.`
        : `git cannot read the repository at ${cwd}: ${stderr}`
      return yield* new VeraError({ code: "not_a_repository", message })
    }
    if (code === 0) return { root: resolve(root), isShallow: isShallow === "true" }
    const message = 'This branch has no commits to compare with. Make one: git add -A && git commit -m "Start"'
    return yield* new VeraError({ code: "no_commits", message })
  })

export interface Branch {
  /** As a user would write it: `origin/main`. */
  readonly ref: string
  /** Without the remote. */
  readonly name: string
  readonly commit: string
}

const usualNames = ["main", "master", "trunk", "develop"]

/** What `origin` calls its default branch; else the first of the usual names, on `origin` before here. */
export const findDefaultBranch = (root: string): Effect.Effect<Branch | undefined, VeraError> =>
  Effect.gen(function* () {
    const candidates = [
      "refs/remotes/origin/HEAD",
      ...usualNames.flatMap((it) => [`refs/remotes/origin/${it}`, `refs/heads/${it}`])
    ]
    const output = yield* git(root, ["for-each-ref", "--format=%(refname) %(objectname) %(symref)", ...candidates])
    const found = output.split("\n").map((line) => line.split(" "))
    const [full, commit, target] = candidates.flatMap((name) => found.filter((it) => it[0] === name))[0] ?? []
    if (!full || !commit) return undefined
    const ref = (target || full).replace(/^refs\/(remotes|heads)\//, "")
    return { ref, name: ref.replace(/^origin\//, ""), commit }
  })
