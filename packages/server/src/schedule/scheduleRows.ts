import { SavedSchedule } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { table } from "../database/table.ts"
import { Tickets } from "../queue/Tickets.ts"

export const scheduleRows = table("schedules", SavedSchedule, {
  noun: "schedule",
  computed: {
    target: `jsonb_strip_nulls(
      jsonb_build_object('suiteId', suite_id, 'chainId', chain_id, 'actorScenarioId', actor_scenario_id))`
  }
})

export const scheduleQueue = "schedules"

/** Each schedule that is on has one ticket, which comes due at its `nextAt`. */
export const armSchedules = (schedules: ReadonlyArray<Pick<SavedSchedule, "id" | "nextAt">>) =>
  Effect.flatMap(Tickets, (tickets) =>
    tickets.send(
      scheduleQueue,
      schedules.flatMap(({ id, nextAt }) => (nextAt ? { id, startAfter: new Date(nextAt) } : []))
    )
  )
