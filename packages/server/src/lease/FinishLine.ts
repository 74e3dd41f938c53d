import type { SqlError } from "@effect/sql/SqlError"
import type { WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Sql } from "../database/Database.ts"
import { closeDelivery, resultColumns } from "../run/endRuns.ts"
import { type Executor, tokenOf } from "./heldBy.ts"

export interface Arrival {
  readonly executor: Executor
  readonly held: Held
  readonly result: WorkResult
}

/** Gives their results to those of these runs that are running under their leases. `stages` must be moved on after. */
export const writeResults = (sql: Sql, arrivals: ReadonlyArray<Arrival>, stages: "with stages" | "without stages") => {
  const rows = arrivals.map(({ executor, held, result: given }) => {
    const { status, message, durationMs, result } = resultColumns(given)
    return sql`(${held.runId}::uuid, ${executor.id}, ${tokenOf(held)}::uuid, ${status}, ${message}, ${durationMs}::float8, ${result}::text)`
  })
  // Rows are locked in the order that a cancellation takes them in.
  return sql<{ workspaceId: string; leaseToken: string }>`
    update runs set ${closeDelivery(sql, "finished")}, status = outcome, message = words, duration_ms = took,
      result = whole::json, progress = null, finished_at = now()
    from (
      select given.* from (values ${sql.csv(rows)}) as given (run_id, holder, token, outcome, words, took, whole)
      join runs on id = run_id and lease_holder = holder and lease_token = token
      where status = 'running' and (not is_stage or ${stages === "with stages"})
      order by project_id, id for no key update of runs) as held
    where id = run_id returning workspace_id, lease_token`
}

/**
 * Writes a result, and says whether it did. The runs of a project are counted in one row, which is locked until the
 * disk has the commit, so the results that arrive meanwhile share the next one.
 */
export class FinishLine extends Context.Tag("vera/server/FinishLine")<
  FinishLine,
  (arrival: Arrival) => Effect.Effect<boolean, SqlError>
>() {}

const mostAtOnce = 100

export const BatchedFinishLine = Layer.effect(
  FinishLine,
  Effect.gen(function* () {
    const [sql, turn] = [yield* Sql, yield* Effect.makeSemaphore(1)]
    const waiting = new Set<Arrival>()
    const written = new WeakSet<Arrival>()
    const writeWith = Effect.fnUntraced(function* (own: Arrival) {
      if (!waiting.delete(own)) return
      const batch = [own, ...[...waiting].slice(0, mostAtOnce)]
      for (const arrival of batch) waiting.delete(arrival)
      const ended = new Set((yield* writeResults(sql, batch, "without stages")).map(({ leaseToken }) => leaseToken))
      for (const arrival of batch) if (ended.has(arrival.held.token)) written.add(arrival)
    })
    return (arrival) =>
      Effect.sync(() => waiting.add(arrival)).pipe(
        Effect.zipRight(turn.withPermits(1)(writeWith(arrival))),
        Effect.map(() => written.has(arrival))
      )
  })
)
