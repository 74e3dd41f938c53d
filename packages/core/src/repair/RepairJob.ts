import * as Schema from "effect/Schema"
import { StepJob } from "../steps/StepJob.ts"
import { StepRun } from "../steps/StepRun.ts"
import { StepChange } from "./Change.ts"
import { Refusal } from "./Refusal.ts"
import { Touches } from "./Touches.ts"

/** The search for one step test's repair, and its proof. It holds no secret. */
export const RepairJob = Schema.Struct({
  job: StepJob,
  /** Of its last passing run. Without them there is only a refusal. */
  touches: Schema.optional(Touches),
  /** A proof runs the test several times, which one tagged `mutating` needs leave for. */
  mayMutate: Schema.optional(Schema.Boolean),
  /** Answers to an earlier refusal's `question`: its `locator`, and the `xpath` of one of its `options`. */
  choices: Schema.optional(Schema.Array(Schema.Struct({ locator: Schema.String, xpath: Schema.String })))
})
export type RepairJob = typeof RepairJob.Type

/** `proven`: the test failed without each change and passed with all. A test that passes is refused as `passes`. */
export const Repair = Schema.Union(
  Schema.Struct({ outcome: Schema.Literal("proven"), changes: Schema.Array(StepChange) }),
  Schema.Struct({ outcome: Schema.Literal("refused"), ...Refusal.fields })
).annotations({ identifier: "Repair" })
export type Repair = typeof Repair.Type

/** The run of the test as it stands, and what came of repairing it. `repair` is absent if the work broke down. */
export const RepairResult = Schema.Struct({ ...StepRun.fields, repair: Schema.optional(Repair) })
export type RepairResult = typeof RepairResult.Type
