import type { WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { batched } from "../database/batched.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { closeDelivery, resultColumns } from "../run/endRuns.ts"
import { type Executor, tokenOf } from "./heldBy.ts"

interface Arrival {
  readonly executor: Executor
  readonly held: Held
  readonly result: WorkResult
}

/** Gives their results to those of these runs that are running under their leases. `stages` must be moved on after. */
export const writeResults = (sql: Sql, arrivals: ReadonlyArray<Arrival>, stages: "with stages" | "without stages") => {
  const rows = arrivals.map(({ executor, held, result: given }, at) => {
    const { status, message, durationMs, result } = resultColumns(given)
    return sql`(${at}::int, ${held.runId}::uuid, ${executor.id}, ${tokenOf(held)}::uuid, ${status}, ${message}, ${durationMs}::float8, ${result}::text)`
  })
  // Rows are locked in the order that a cancellation takes them in.
  return sql<{ workspaceId: string; at: number }>`${planOnce}
    update runs set ${closeDelivery(sql, "finished")}, status = outcome, message = words, duration_ms = took,
      result = whole::json, progress = null, finished_at = now()
    from (
      select given.* from (values ${sql.csv(rows)}) as given (at, run_id, holder, token, outcome, words, took, whole)
      join runs on id = run_id and lease_holder = holder and lease_token = token
      where status = 'running' and (not is_stage or ${stages === "with stages"})
      order by project_id, id for no key update of runs) as held
    where id = run_id returning workspace_id, at`
}

/**
 * Writes the result of a run that is no stage, and says whether it did. The runs of a project are counted in one row,
 * which is locked until the disk has the commit, so the results that arrive meanwhile share the next one.
 */
export const writeResult = batched((arrivals: ReadonlyArray<Arrival>) =>
  Effect.flatMap(Sql, (sql) => writeResults(sql, arrivals, "without stages")).pipe(
    Effect.map((ended) => arrivals.map((_, at) => ended.some((run) => run.at === at)))
  )
)
