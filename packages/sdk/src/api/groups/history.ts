import * as Schema from "effect/Schema"
import { between, Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { TestKey } from "../runs/RunOptions.ts"

export const recentRuns = 50

/** `flaky` also marks a run that contradicts the one before it, on the same commit and version of the test. */
export const Mark = Schema.Literal("passed", "failed", "flaky", "error")
export type Mark = typeof Mark.Type

/** How a test has fared in one environment, on the default branch with nothing uncommitted. */
export const TestHealth = Schema.Struct({
  testKey: Schema.String,
  name: Schema.String,
  file: Schema.NullOr(Schema.String),
  environment: Schema.String,
  lastRunId: Id,
  lastStatus: Mark,
  lastRunAt: Instant,
  recent: Schema.Array(Mark).annotations({ description: `Up to ${recentRuns}, newest first` }),
  flakeRate: Schema.Number.annotations({ description: "The share of `recent` that is flaky" }),
  isQuarantined: Schema.Boolean
}).annotations({ identifier: "TestHealth" })
export type TestHealth = typeof TestHealth.Type

export const TrendDay = Schema.Struct({
  day: Schema.String.annotations({ description: "In UTC, such as 2027-01-04" }),
  passed: Schema.Int,
  flaky: Schema.Int,
  failed: Schema.Int,
  error: Schema.Int,
  durationMs: Schema.Number.annotations({ description: "Of those runs together" }),
  savedMs: Schema.Number.annotations({ description: "By selection" })
}).annotations({ identifier: "TrendDay" })
export type TrendDay = typeof TrendDay.Type

export const history = {
  health: route("GET /projects/:projectId/health", "List how each test has fared lately, by name", {
    access: "viewer",
    input: {
      projectId: Id,
      ...optional({
        only: Schema.Literal("failing", "flaky"),
        testKey: TestKey,
        environment: Name,
        search: text(200).annotations({ description: "Words that its name or file all hold" })
      }),
      ...paging
    },
    output: Page(TestHealth)
  }),
  summary: route("GET /projects/:projectId/summary", "Count the tests that are failing, flaky or at risk", {
    access: "viewer",
    input: { projectId: Id },
    output: Schema.Struct({
      tests: Schema.Int.annotations({ description: "Those that `health` lists, each counted once" }),
      failing: Schema.Int,
      flaky: Schema.Int,
      atRisk: Schema.Int.annotations({
        description: "From changes that the radar saw, and nobody has called expected"
      }),
      hasRuns: Schema.Boolean,
      hasSavedTests: Schema.Boolean
    })
  }),
  trends: route("GET /projects/:projectId/trends", "Count the runs of tests for each day, oldest first", {
    access: "viewer",
    input: { projectId: Id, days: Schema.optional(between(1, 366).annotations({ description: "By default, 30" })) },
    output: Schema.Struct({ items: Schema.Array(TrendDay) })
  })
}

/** A quarantined test still runs, but until `expiresAt` its failure is a warning in a suite's verdict. */
export const QuarantineEntry = Schema.Struct({
  id: Id,
  projectId: Id,
  testKey: Schema.String,
  name: Schema.String.annotations({ description: "Its test's" }),
  reason: Schema.String,
  author: Schema.String,
  expiresAt: Instant,
  createdAt: Instant
}).annotations({ identifier: "Quarantine" })
export type QuarantineEntry = typeof QuarantineEntry.Type

export const quarantine = {
  list: route("GET /projects/:projectId/quarantine", "List the tests in quarantine now, newest first", {
    access: "viewer",
    input: { projectId: Id, testKey: Schema.optional(TestKey), ...paging },
    output: Page(QuarantineEntry)
  }),
  put: route("PUT /projects/:projectId/quarantine", "Quarantine a test, by default for 14 days", {
    access: "member",
    input: { projectId: Id, testKey: TestKey, reason: line(500), expiresAt: Schema.optional(Instant) },
    output: QuarantineEntry
  }),
  remove: route("DELETE /projects/:projectId/quarantine", "Take a test out of quarantine", {
    access: "member",
    input: { projectId: Id, testKey: TestKey }
  })
}
