import * as Schema from "effect/Schema"
import { Environment } from "../run/Environment.ts"
import { Json } from "./Matcher.ts"
import { StepTest } from "./StepTest.ts"

/** Which runs keep video, trace and screenshots. */
export const EvidenceMode = Schema.Literal("always", "failures", "never")
export type EvidenceMode = typeof EvidenceMode.Type

/** One run of one step test. It holds every group that the test uses, and no secret. */
export const StepJob = Schema.Struct({
  test: StepTest,
  environment: Environment,
  /** Overrides the role of the test and of the environment. Null is nobody. */
  role: Schema.optional(Schema.NullOr(Schema.String)),
  /** Override the environment's and the test's. */
  variables: Schema.optional(Schema.Record({ key: Schema.String, value: Json })),
  evidence: EvidenceMode,
  /** For a test that gives no number of its own. */
  retries: Schema.optional(Schema.NonNegativeInt)
})
export type StepJob = typeof StepJob.Type

/** Null, at any level, is nobody. */
export const roleOf = ({
  role,
  test,
  environment
}: Pick<StepJob, "role" | "test" | "environment">): string | undefined =>
  [role, test.role, environment.role].find((it) => it !== undefined) ?? undefined
