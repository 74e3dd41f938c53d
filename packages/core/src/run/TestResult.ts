import * as Schema from "effect/Schema"
import { Triage } from "../report/Triage.ts"
import { Artifact, StepRun } from "../steps/StepRun.ts"
import { Variant } from "../test/TestCase.ts"
import { Outcome } from "./Outcome.ts"
import { Symptoms } from "./Symptoms.ts"

/** A test's outcome over all its variants: the gravest status and the total time. */
export const TestResult = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  file: Schema.String,
  ...Outcome.fields,
  variants: Schema.Array(Schema.Struct({ ...Variant.fields, ...Outcome.fields })),
  /** Of a step test that reached the runner. */
  run: Schema.optional(StepRun),
  /** Redacted copies of what the failed attempts of a Playwright test attached. */
  artifacts: Schema.optional(Schema.Array(Artifact)),
  /** While a test is in quarantine, its failure is a warning. */
  quarantine: Schema.optional(Schema.Struct({ reason: Schema.String, expires: Schema.String })),
  /** Of a test that failed or was flaky, over all its attempts. */
  symptoms: Schema.optional(Symptoms),
  triage: Schema.optional(Triage),
  /** The run's page on a server. */
  url: Schema.optional(Schema.String),
  /** `file:line:column` of the step that failed. */
  failedAt: Schema.optional(Schema.String)
})
export type TestResult = typeof TestResult.Type
