import { api, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { projectRows } from "../project/projectRows.ts"
import { Tickets } from "../queue/Tickets.ts"
import { nextFiring, type Timing } from "./nextFiring.ts"
import { planTarget } from "./planTarget.ts"
import { armSchedules, scheduleQueue, scheduleRows } from "./scheduleRows.ts"

/** The timing of a schedule that is off is checked all the same. */
const nextAtOf = (schedule: Timing & { readonly isEnabled: boolean }) =>
  Effect.map(nextFiring(schedule, new Date()), (at) => (schedule.isEnabled ? at : null))

export const schedules = implement(api.schedules, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* scheduleRows(principal).page(paging, [{ projectId }])
  },
  *create(principal, { projectId, target, cron, timezone = "UTC", environment = null, isEnabled = true }) {
    yield* projectRows(principal).get(projectId)
    const plan = yield* planTarget(principal, { target, environment })
    if (plan.projectId !== projectId)
      return yield* refuse("invalid_request", `"${plan.name}" starts in another project. Schedule it there.`)
    const timing = { cron, timezone, isEnabled }
    const nextAt = yield* nextAtOf(timing)
    const schedule = yield* scheduleRows(principal).insert({ ...target, ...timing, projectId, environment, nextAt })
    yield* armSchedules([schedule])
    return schedule
  },
  *get(principal, { scheduleId }) {
    return yield* scheduleRows(principal).get(scheduleId)
  },
  *update(principal, { scheduleId, environment, ...changes }) {
    const { target } = yield* scheduleRows(principal).get(scheduleId)
    if (environment !== undefined) yield* planTarget(principal, { target, environment })
    yield* (yield* Tickets).withdraw(scheduleQueue, [scheduleId])
    const changed = yield* scheduleRows(principal).update(scheduleId, { ...changes, environment })
    const schedule = yield* scheduleRows(principal).update(scheduleId, { nextAt: yield* nextAtOf(changed) })
    // A firing that was under way has left a ticket for the old timing.
    yield* (yield* Tickets).withdraw(scheduleQueue, [scheduleId])
    yield* armSchedules([schedule])
    return schedule
  },
  *remove(principal, { scheduleId }) {
    yield* scheduleRows(principal).get(scheduleId)
    yield* (yield* Tickets).withdraw(scheduleQueue, [scheduleId])
    yield* scheduleRows(principal).remove(scheduleId)
  }
})
