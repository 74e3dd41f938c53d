import { Outcome, Status, TestResult } from "@vera/core"
import { Attempt } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Id, Instant } from "../fields.ts"
import { RunTarget } from "../groups/environments.ts"
import { Progress, Work, WorkResult } from "./Work.ts"

export const RunStatus = Schema.Literal("queued", "running", ...Status.literals)
export type RunStatus = typeof RunStatus.Type

/** Browser work that is no run of a test. A list of runs has it only when asked for that source. */
export const errandSources = ["inspection", "scan", "repair"] as const
export type ErrandSource = (typeof errandSources)[number]

/** A test that the server owns, one that a repository sent, an ad-hoc scenario, or history from another machine. */
export const RunSource = Schema.Literal("saved", "repository", "scenario", "upload", ...errandSources)
export type RunSource = typeof RunSource.Type

export const RunResult = Schema.Union(
  WorkResult,
  Schema.Struct({
    kind: Schema.Literal("playwright"),
    ...Outcome.fields,
    variants: TestResult.fields.variants,
    symptoms: TestResult.fields.symptoms,
    attempts: Schema.Array(Attempt)
  })
).annotations({ identifier: "RunResult" })
export type RunResult = typeof RunResult.Type

/** One time that a run was handed to a worker or an agent. */
export const Delivery = Schema.Struct({
  executor: Schema.String,
  startedAt: Instant,
  outcome: Schema.Literal("running", "finished", "released", "lapsed", "cancelled")
})
export type Delivery = typeof Delivery.Type

const Text = Schema.NullOr(Schema.String)

/** What a run and a suite run both say of themselves. */
export const recordFields = {
  id: Id,
  projectId: Id,
  url: Schema.String.annotations({ description: "A page that a person can open" }),
  name: Schema.String,
  environment: Schema.String.annotations({ description: "Its name. Empty for an upload that names none" }),
  commit: Text,
  branch: Text,
  isDirty: Schema.Boolean.annotations({ description: "The working tree differed from the commit" }),
  startedBy: Schema.String,
  changes: Schema.Int.annotations({ description: "Rises as it progresses. Give it to `wait` as `after`" }),
  createdAt: Instant,
  finishedAt: Schema.NullOr(Instant)
}

export const RunSummary = Schema.Struct({
  ...recordFields,
  status: RunStatus,
  source: RunSource,
  testKey: Text.annotations({ description: "The id of a saved test, or that of a repository's test" }),
  revision: Schema.NullOr(Schema.Int).annotations({ description: "The version of a saved test that it is pinned to" }),
  file: Text,
  role: Text,
  baseUrl: Text,
  runTarget: Schema.NullOr(RunTarget),
  suiteRunId: Schema.NullOr(Id),
  isQuarantined: Schema.Boolean,
  durationMs: Schema.NullOr(Schema.Number),
  message: Text.annotations({ description: "The start of the result's message" }),
  startedAt: Schema.NullOr(Instant)
}).annotations({ identifier: "RunSummary" })
export type RunSummary = typeof RunSummary.Type

export const RunDetail = Schema.Struct({
  ...RunSummary.fields,
  work: Schema.NullOr(Work),
  progress: Schema.NullOr(Progress),
  result: Schema.NullOr(RunResult).annotations({ description: "Each artifact's `path` is a URL" }),
  deliveries: Schema.Array(Delivery)
}).annotations({ identifier: "Run" })
export type RunDetail = typeof RunDetail.Type
