import type { Delivery, RunResult } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import type { InWorkspace, Values } from "../database/table.ts"
import { Tickets } from "../queue/Tickets.ts"
import { queueOf, runStates, withPaths } from "./runRows.ts"

/** What a result puts in its run's row. Where its files lay on the executor's machine is nobody's business. */
export const resultColumns = (result: RunResult) => ({
  status: result.status,
  message: result.message === undefined ? null : printable(result.message, 300),
  durationMs: Number.isFinite(result.durationMs) ? Math.min(Math.max(result.durationMs, 0), 1e10) : 0,
  result: JSON.stringify(withPaths(result, () => ""))
})

/** The assignments that take a run from its executor, if it has one. */
export const closeDelivery = (sql: Sql, outcome: Delivery["outcome"]) => sql`
  changes = changes + 1,
  deliveries = case when status = 'running'
    then jsonb_set(deliveries, '{-1,outcome}', to_jsonb(${outcome}::text)) else deliveries end`

/** Cancels those of these runs that have not ended. Their executors learn of it when they next renew. */
export const cancelRuns = Effect.fnUntraced(function* (scope: InWorkspace, which: Values, message: string) {
  const [sql, tickets] = [yield* Sql, yield* Tickets]
  const open = yield* runStates(scope).all(which, { finishedAt: null })
  if (open.length === 0) return
  for (const [queue, runs] of Object.entries(Arr.groupBy(open, queueOf)))
    yield* tickets.withdraw(
      queue,
      runs.map(({ id }) => id)
    )
  // Locked in the order in which stages end, so that neither waits for the other.
  yield* sql`
    update runs set ${closeDelivery(sql, "cancelled")}, status = 'cancelled', message = ${message}, finished_at = now()
    where id = any(array(
      select id from runs where id = any(${open.map(({ id }) => id)}) and finished_at is null
      order by id for no key update))`
})
