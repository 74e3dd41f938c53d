import * as Schema from "effect/Schema"
import { Id, Instant, line, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { EnvironmentName } from "../runs/RunOptions.ts"

/** What a schedule starts. */
export const ScheduleTarget = Schema.Union(
  Schema.Struct({ suiteId: Id }),
  Schema.Struct({ chainId: Id }),
  Schema.Struct({ actorScenarioId: Id })
).annotations({ identifier: "ScheduleTarget" })
export type ScheduleTarget = typeof ScheduleTarget.Type

const cron = line(200).annotations({ description: "Five fields, or a name such as @daily", examples: ["0 7 * * 1-5"] })

const timezone = line(100).annotations({ description: "An IANA name. By default, UTC", examples: ["Europe/Paris"] })

export const timingFields = { cron, timezone }

const details = {
  timezone,
  environment: Schema.NullOr(EnvironmentName),
  isEnabled: Schema.Boolean
}

export const SavedSchedule = Schema.Struct({
  id: Id,
  projectId: Id,
  target: ScheduleTarget,
  cron,
  ...details,
  nextAt: Schema.NullOr(Instant),
  lastAt: Schema.NullOr(Instant),
  lastSuiteRunId: Schema.NullOr(Id),
  skippedFirings: Schema.Int.annotations({ description: "Since it last started anything" }),
  problem: Schema.NullOr(Schema.String).annotations({ description: "Why it is skipping its firings" }),
  createdAt: Instant
}).annotations({ identifier: "Schedule" })
export type SavedSchedule = typeof SavedSchedule.Type

export const schedules = {
  list: route("GET /projects/:projectId/schedules", "List a project's schedules, newest first", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(SavedSchedule)
  }),
  create: route("POST /projects/:projectId/schedules", "Run a suite, chain or actor scenario on a timer", {
    access: "member",
    input: { projectId: Id, target: ScheduleTarget, cron, ...optional(details) },
    output: SavedSchedule
  }),
  get: route("GET /schedules/:scheduleId", "Read a schedule", {
    access: "viewer",
    input: { scheduleId: Id },
    output: SavedSchedule
  }),
  update: route("PATCH /schedules/:scheduleId", "Change, pause or resume a schedule", {
    access: "member",
    input: { scheduleId: Id, ...optional({ cron, ...details }) },
    output: SavedSchedule
  }),
  remove: route("DELETE /schedules/:scheduleId", "Delete a schedule", { access: "member", input: { scheduleId: Id } })
}
