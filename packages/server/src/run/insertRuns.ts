import type { RunOptions } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { inWorkspace } from "../database/table.ts"

export type Build = Pick<RunOptions, "commit" | "branch" | "isDirty">

/** The columns that a run and a suite run share. */
export const recordColumns = (principal: Principal, name: string, { commit, branch, isDirty }: Build) => ({
  name: oneLine(name, 500),
  commit: commit ?? null,
  branch: branch ?? null,
  isDirty: isDirty ?? false,
  startedBy: principal.name
})

interface NewRun {
  readonly projectId: string
  readonly testKey: string | null
  readonly isQuarantined?: boolean | undefined
  readonly isStage?: boolean
  readonly [column: string]: unknown
}

const rowsAtOnce = 500

/**
 * Every row must have the same columns, with JSON as text. It marks the runs of tests that are in quarantine, but no
 * stage: a chain is one story, which has not passed unless all of it has.
 */
export const insertRuns = Effect.fnUntraced(function* (principal: Principal, runs: ReadonlyArray<NewRun>) {
  const sql = yield* Sql
  const entries = yield* sql<{ key: string }>`
    select project_id || test_key as key from quarantine
    where ${inWorkspace(sql, principal, "quarantine")} and expires_at > now()`
  const quarantined = new Set(entries.map(({ key }) => key))
  for (const some of Arr.chunksOf(runs, rowsAtOnce)) {
    const rows = some.map((run) => ({
      ...run,
      workspaceId: principal.workspaceId,
      isQuarantined: run.isQuarantined === true || (!run.isStage && quarantined.has(run.projectId + run.testKey))
    }))
    yield* sql`insert into runs ${sql.insert(rows)}`
  }
})
