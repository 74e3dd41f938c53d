import * as Schema from "effect/Schema"
import { Id } from "../fields.ts"
import { recordFields } from "./Run.ts"

/** `selection` is tests picked for one occasion, and `upload` a run that happened on another machine. */
export const SuiteRunKind = Schema.Literal("suite", "selection", "chain", "actor-scenario", "upload")
export type SuiteRunKind = typeof SuiteRunKind.Type

/** `incomplete` is neither green nor red: something did not run, or there was nothing to run. */
export const SuiteStatus = Schema.Literal("running", "passed", "failed", "incomplete")
export type SuiteStatus = typeof SuiteStatus.Type

export const Counts = Schema.Struct({
  total: Schema.Int,
  passed: Schema.Int,
  flaky: Schema.Int,
  failed: Schema.Int,
  quarantined: Schema.Int.annotations({ description: "Failed in quarantine. These are not in `failed`" }),
  error: Schema.Int,
  skipped: Schema.Int,
  cancelled: Schema.Int
}).annotations({ identifier: "Counts" })
export type Counts = typeof Counts.Type

/** Runs that share one verdict. */
export const SuiteRun = Schema.Struct({
  ...recordFields,
  kind: SuiteRunKind,
  subjectId: Schema.NullOr(Id).annotations({ description: "Its suite, chain or actor scenario" }),
  scheduleId: Schema.NullOr(Id),
  status: SuiteStatus,
  reason: Schema.String.annotations({ description: "The verdict, in one line" }),
  counts: Counts
}).annotations({ identifier: "SuiteRun" })
export type SuiteRun = typeof SuiteRun.Type
