import * as Schema from "effect/Schema"
import { Touches } from "../repair/Touches.ts"
import { Outcome } from "../run/Outcome.ts"
import { ErrorCode } from "../VeraError.ts"
import { Target } from "./Target.ts"

/** Where a step stands in a self-contained test: `["steps", 2]`, or `["groups", "login", "steps", 0]`. */
export const StepPath = Schema.Array(Schema.Union(Schema.String, Schema.Number))
export type StepPath = typeof StepPath.Type

export const StepResult = Schema.Struct({
  path: StepPath,
  /** How many `use` and `if` steps it ran inside. */
  depth: Schema.Number,
  /** One line, such as `click button "Pay"`. */
  title: Schema.String,
  status: Schema.Literal("passed", "failed"),
  /** From the start of the attempt. */
  atMs: Schema.Number,
  durationMs: Schema.Number
})
export type StepResult = typeof StepResult.Type

export const Failure = Schema.Struct({
  kind: Schema.Literal(
    ...(["assertion", "target-missing", "target-ambiguous", "target-unusable"] as const),
    ...(["navigation", "request", "script", "timeout", "crash", "other"] as const)
  ),
  /** A position in the attempt's `steps`. */
  step: Schema.Number,
  message: Schema.String,
  expected: Schema.optional(Schema.String),
  seen: Schema.optional(Schema.String),
  url: Schema.optional(Schema.String),
  /** Elements like the one that was looked for, each with a target that finds it alone. */
  nearMisses: Schema.Array(Schema.Struct({ target: Target, text: Schema.String })),
  /** Uncaught exceptions. */
  pageErrors: Schema.Array(Schema.String),
  consoleErrors: Schema.Array(Schema.String),
  /** `outcome` is a status code or a network error. */
  failedRequests: Schema.Array(Schema.Struct({ method: Schema.String, url: Schema.String, outcome: Schema.String }))
})
export type Failure = typeof Failure.Type

/** A file that holds no secret. */
export const Artifact = Schema.Struct({
  kind: Schema.Literal("video", "trace", "screenshot", "attachment"),
  /** Unique within its attempt, and safe as a file name. */
  name: Schema.String,
  contentType: Schema.String,
  /** An absolute path on the machine that ran the test, or a URL on a server. */
  path: Schema.String,
  /** A position in the attempt's `steps`. */
  step: Schema.optional(Schema.Number),
  /** Of a screenshot of the viewport: where it starts in the document, and how wide it is, in CSS pixels. */
  view: Schema.optional(Schema.Struct({ x: Schema.Number, y: Schema.Number, width: Schema.Number }))
})
export type Artifact = typeof Artifact.Type

export const Attempt = Schema.Struct({
  durationMs: Schema.Number,
  /** The steps that began, in order. */
  steps: Schema.Array(StepResult),
  failure: Schema.optional(Failure),
  artifacts: Schema.Array(Artifact)
})
export type Attempt = typeof Attempt.Type

/** What came of running a step test. It holds no secret. */
export const StepRun = Schema.Struct({
  name: Schema.String,
  ...Outcome.fields,
  /** With the status `error`: why it could not run. */
  code: Schema.optional(ErrorCode),
  attempts: Schema.Array(Attempt),
  /** The variables that the last attempt set, without those that hold a secret. */
  values: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  /** Of a pass, where the runner was asked to record them. Keep the latest for a repair, and leave them out of reports. */
  touches: Schema.optional(Touches)
})
export type StepRun = typeof StepRun.Type
