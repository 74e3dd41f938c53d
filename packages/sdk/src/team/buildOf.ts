import { resolve } from "node:path"
import { type Checkout, findDefaultBranch, findRepository, headOf, readSnapshot } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { RunOptions } from "../api/runs/RunOptions.ts"

export type Build = Pick<RunOptions, "commit" | "branch" | "isDirty">

/**
 * What the history is told of the code under test. The server takes a run with no branch for the default branch's, so
 * a detached checkout, as CI makes of a pull request, is on "HEAD" unless it is at that branch's tip.
 */
export const buildOf = ({ snapshot, defaultBranch }: Pick<Checkout, "snapshot" | "defaultBranch">): Build => {
  const { commit, edits } = headOf(snapshot)
  const branch = snapshot.branch ?? (commit === defaultBranch?.commit ? defaultBranch.name : "HEAD")
  return { commit, branch, isDirty: edits !== undefined }
}

/** Outside a repository, nothing. */
export const buildAt = (cwd = "."): Effect.Effect<Build> =>
  findRepository(resolve(cwd)).pipe(
    Effect.flatMap(({ root }) =>
      Effect.all({ snapshot: readSnapshot(root), defaultBranch: findDefaultBranch(root) }, { concurrency: 2 })
    ),
    Effect.match({ onSuccess: buildOf, onFailure: () => ({}) })
  )
