import type { Tree, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { records, tryGit } from "./git.ts"
import type { Snapshot } from "./Snapshot.ts"

/** A file's content hash then and now. A side on which the file does not exist is undefined. */
export interface FileChange {
  readonly path: string
  readonly before: string | undefined
  readonly after: string | undefined
}

/** For each file that differs between a commit and `HEAD`, its hash in that commit. Undefined if the commit is not here. */
const differences = ({ root, tree }: Snapshot, commit: string) =>
  Effect.gen(function* () {
    const hashes = new Map<string, string | undefined>()
    if (commit === tree.commit) return hashes
    const flags = ["-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none"]
    const { code, stdout } = yield* tryGit(root, ["diff-tree", ...flags, commit, tree.commit])
    if (code !== 0) return undefined
    const fields = records(`${stdout}`)
    for (let index = 0; index < fields.length; index += 2) {
      const hash = fields[index]?.split(" ")[2] ?? ""
      hashes.set(fields[index + 1] ?? "", /^0+$/.test(hash) ? undefined : hash)
    }
    return hashes
  })

/**
 * For each tree, what has changed between it and the working directory; undefined for one whose commit this clone
 * does not have.
 */
export const changesSince = (
  snapshot: Snapshot,
  trees: ReadonlyArray<Tree>
): Effect.Effect<Array<ReadonlyArray<FileChange> | undefined>, VeraError> =>
  Effect.gen(function* () {
    const commits = [...new Set(trees.map((tree) => tree.commit))]
    const found = yield* Effect.forEach(commits, (commit) => differences(snapshot, commit), { concurrency: 4 })
    const now = new Map(Object.entries(snapshot.tree.dirty))
    return trees.map((tree) => {
      const committed = found[commits.indexOf(tree.commit)]
      if (!committed) return undefined
      const then = new Map<string, string | null | undefined>([...committed, ...Object.entries(tree.dirty)])
      const hashIn = (side: typeof then, path: string) =>
        (side.has(path) ? side : snapshot.committed).get(path) ?? undefined
      return [...new Set([...then.keys(), ...now.keys()])]
        .sort()
        .map((path) => ({ path, before: hashIn(then, path), after: hashIn(now, path) }))
        .filter(({ before, after }) => before !== after)
    })
  })
