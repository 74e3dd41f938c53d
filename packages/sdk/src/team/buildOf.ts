import { resolve } from "node:path"
import { findRepository, headOf, readSnapshot, type Snapshot } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { RunOptions } from "../api/runs/RunOptions.ts"

export type Build = Pick<RunOptions, "commit" | "branch" | "isDirty">

/** What the history is told of the code under test. */
export const buildOf = (snapshot: Snapshot): Build => {
  const { commit, edits } = headOf(snapshot)
  return { commit, branch: snapshot.branch, isDirty: edits !== undefined }
}

/** Outside a repository, nothing. */
export const buildAt = (cwd = "."): Effect.Effect<Build> =>
  findRepository(resolve(cwd)).pipe(
    Effect.flatMap(({ root }) => readSnapshot(root)),
    Effect.match({ onSuccess: buildOf, onFailure: () => ({}) })
  )
