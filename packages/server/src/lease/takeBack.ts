import type { Fragment } from "@effect/sql/Statement"
import { type Delivery, errorResult, type Lease } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { advanceStages } from "../run/advanceStages.ts"
import { closeDelivery, resultColumns } from "../run/endRuns.ts"
import { sendTickets } from "../run/queueRuns.ts"
import type { RunState } from "../run/runRows.ts"
import { afterLostLease, type LostLease } from "./afterLostLease.ts"

interface Abandoned extends RunState, Pick<Lease, "work" | "isOnceOnly"> {
  readonly hasBegun: boolean
  readonly deliveries: ReadonlyArray<Delivery>
}

/** Locks one run that fits and that nobody else is changing. */
const lockOne = (sql: Sql, which: Fragment, skip: boolean) =>
  Effect.map(
    sql<Abandoned>`
      select id, workspace_id, project_id, suite_run_id, name, status, source, run_target, is_stage, is_held, work,
        is_once_only, has_begun, deliveries
      from runs where finished_at is null and ${which} limit 1 for no key update ${sql.literal(skip ? "skip locked" : "")}`,
    ([run]) => run
  )

const giveUp = Effect.fnUntraced(function* (run: Abandoned, outcome: LostLease["outcome"], message: string) {
  const sql = yield* Sql
  yield* sql`
    update runs set ${closeDelivery(sql, outcome)}, ${sql.update(resultColumns(errorResult(run, "run_failed", message)))},
      lease_token = null, finished_at = now()
    where id = ${run.id}`
  yield* advanceStages({ ...run, status: "error" })
})

/**
 * Takes a running run that fits from its executor, and returns it to the queue or ends it as an error. It answers
 * whether there was one.
 */
export const takeBack = Effect.fnUntraced(
  function* (which: Fragment, outcome: LostLease["outcome"]) {
    const sql = yield* Sql
    const run = yield* lockOne(sql, sql`status = 'running' and ${which}`, outcome === "lapsed")
    if (!run) return false
    const executor = run.deliveries.at(-1)?.executor ?? ""
    const verdict = afterLostLease({ ...run, outcome, executor, deliveries: run.deliveries.length })
    if (verdict) return yield* Effect.as(giveUp(run, outcome, verdict), true)
    yield* sql`
      update runs set ${closeDelivery(sql, outcome)}, status = 'queued', lease_token = null, has_begun = false,
        progress = null, started_at = null
      where id = ${run.id}`
    return yield* Effect.as(sendTickets([run], "ahead"), true)
  },
  (effect) => Effect.flatMap(Sql, (sql) => sql.withTransaction(effect))
)

/** Any number of processes may do this at once. */
export const takeBackLapsed = Effect.flatMap(Sql, (sql) =>
  Effect.repeat(takeBack(sql`lease_expires_at < now()`, "lapsed"), { while: (found) => found })
)

/** Ends the runs that nobody has come for. A scenario or an inspection waits less, since somebody is waiting for it. */
export const expireQueued = Effect.flatMap(Sql, (sql) =>
  Effect.gen(function* () {
    const overdue = sql`status = 'queued' and not is_held
      and created_at < now() - case when source in ('scenario', 'inspection') then interval '10 minutes' else interval '7 days' end`
    const run = yield* lockOne(sql, overdue, true)
    if (!run) return false
    const who = run.runTarget === "agent" ? "agent" : "worker"
    yield* giveUp(run, "lapsed", `No ${who} took it in time. Check that one is running, and run it again.`)
    return true
  }).pipe(sql.withTransaction, Effect.repeat({ while: (found) => found }))
)
