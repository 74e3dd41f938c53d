import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { systemPrincipal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"
import { orExplain } from "../operation/orExplain.ts"
import { Tickets } from "../queue/Tickets.ts"
import { queueSuiteRun, type SuitePlan } from "../suite/startSuiteRun.ts"
import { suiteRunRows } from "../suite/suiteRunRows.ts"
import { nextFiring } from "./nextFiring.ts"
import { planMisfire, planTarget } from "./planTarget.ts"
import { armSchedules, scheduleQueue, scheduleRows } from "./scheduleRows.ts"
import { skipFiring } from "./skipFiring.ts"

const fire = Effect.fnUntraced(function* (scheduleId: string) {
  const sql = yield* Sql
  const [found] = yield* sql<{ workspaceId: string; now: string }>`
    select workspace_id, now() from schedules where id = ${scheduleId} for no key update`
  if (!found) return
  const principal = systemPrincipal(found.workspaceId, "A schedule")
  const schedule = yield* scheduleRows(principal).get(scheduleId)
  const { nextAt: dueAt, lastSuiteRunId } = schedule
  if (dueAt === null || dueAt > found.now) return yield* armSchedules([schedule])

  // Firings do not pile up behind one that no agent has taken, and those missed in an outage make one.
  const nextAt = Either.getOrNull(nextFiring(schedule, new Date(found.now)))
  yield* armSchedules([yield* scheduleRows(principal).update(scheduleId, { nextAt })])
  const open = lastSuiteRunId && (yield* suiteRunRows(principal).find({ id: lastSuiteRunId, finishedAt: null }))
  if (open) return yield* skipFiring(principal, schedule, open)

  const id = newId()
  const queue = (plan: SuitePlan) => queueSuiteRun(principal, plan, {}, { id, scheduleId, dueAt })
  yield* orExplain(Effect.flatMap(planTarget(principal, schedule), queue), (problem) =>
    Effect.flatMap(planMisfire(principal, schedule, problem), queue)
  )
  yield* scheduleRows(principal).update(scheduleId, {
    lastAt: dueAt,
    lastSuiteRunId: id,
    skippedFirings: 0,
    problem: null
  })
})

/** Fires each schedule that is due. Its ticket, its suite run and its next ticket are one transaction. */
export const fireSchedules = Effect.gen(function* () {
  const [sql, tickets] = [yield* Sql, yield* Tickets]
  const fireOne = Effect.tap(tickets.take(scheduleQueue, 1, { isDue: true }), ([due]) =>
    due ? fire(due.id) : Effect.void
  )
  yield* Effect.repeat(sql.withTransaction(fireOne), { while: (due) => due.length > 0 })
})
