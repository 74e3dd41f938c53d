import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Gauge } from "prom-client"
import { notify, Sql } from "../database/Database.ts"
import { expireQueued, takeBackLapsed } from "../lease/takeBack.ts"
import { Metrics } from "../operation/Metrics.ts"
import { repeatEvery } from "../operation/repeatEvery.ts"
import { cancelRuns } from "../run/endRuns.ts"
import { forgetOldKeys } from "../run/onlyOnce.ts"
import { sendTickets } from "../run/queueRuns.ts"
import type { RunState } from "../run/runRows.ts"
import { fireSchedules } from "../schedule/fireSchedules.ts"
import { armSchedules } from "../schedule/scheduleRows.ts"

/** The rows are the truth, and a backup holds only them: whatever waits gets a ticket if it has none. */
export const restoreTickets = Effect.gen(function* () {
  const sql = yield* Sql
  const runs = yield* sql<RunState>`
    select id, workspace_id, run_target from runs where finished_at is null and status = 'queued' and not is_held
      and not exists (select 1 from pgboss.job where job.id = runs.id)`
  yield* sendTickets(runs, "behind")
  yield* armSchedules(
    yield* sql<{ id: string; nextAt: string }>`
      select id, next_at from schedules
      where next_at is not null and not exists (select 1 from pgboss.job where job.id = schedules.id)`
  )
})

/** Deleting a project takes its stages out of other projects' chains, which must end all the same. */
export const endOrphans = Effect.gen(function* () {
  const sql = yield* Sql
  const stalled = yield* sql<{ id: string; workspaceId: string }>`
    select id, workspace_id from suite_runs s where finished_at is null
      and not exists (select 1 from runs where suite_run_id = s.id and finished_at is null and not is_held)`
  for (const suiteRun of stalled) {
    const problem = "A stage's project was deleted."
    yield* sql.withTransaction(cancelRuns(suiteRun, { suiteRunId: suiteRun.id }, problem))
    yield* sql`
      update suite_runs set cancelled = total - passed - flaky - failed - error - quarantined - skipped,
        problem = ${problem}, finished_at = now(), changes = changes + 1
      where id = ${suiteRun.id}`
    yield* notify(suiteRun.id)
  }
})

/** Every process does these chores, so they go on while any one lives. */
export const QueueUpkeep = Layer.scopedDiscard(
  Effect.gen(function* () {
    const sql = yield* Sql
    const registers = [yield* Metrics]
    const open = new Gauge({
      name: "vera_runs_open",
      help: "Runs that have not ended",
      labelNames: ["status", "run_target"],
      registers
    })
    const measure = Effect.map(
      sql<{ status: string; runTarget: string; count: number }>`
        select status, run_target, count(*) from runs where finished_at is null group by 1, 2`,
      (rows) => {
        open.reset()
        for (const { status, runTarget, count } of rows) open.set({ status, run_target: runTarget }, count)
      }
    )
    yield* Effect.ignoreLogged(restoreTickets)
    yield* repeatEvery("1 second", "taking back lapsed leases", takeBackLapsed)
    yield* repeatEvery("1 second", "firing schedules", fireSchedules)
    yield* repeatEvery("10 seconds", "measuring the queue", measure)
    yield* repeatEvery(
      "1 minute",
      "tidying the queue",
      Effect.all([restoreTickets, expireQueued, endOrphans, forgetOldKeys])
    )
  })
)
