import type { ErrorCode } from "@vera/core"
import { ScanJob, ScanRun } from "@vera/core/radar"
import { RepairJob, RepairResult } from "@vera/core/repair"
import { InspectionRun, Narrowing, StepJob, StepResult, StepRun } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Id } from "../fields.ts"

/**
 * What a worker or an agent is asked to do. It stands alone and holds no secret. Another kind of browser work is a
 * member here, one in `WorkResult`, and a case in `makePerformer`.
 */
export const Work = Schema.Union(
  Schema.Struct({ kind: Schema.Literal("steps"), job: StepJob }),
  Schema.Struct({ kind: Schema.Literal("inspect"), job: StepJob, narrowing: Narrowing }),
  Schema.Struct({ kind: Schema.Literal("scan"), job: ScanJob }),
  Schema.Struct({ kind: Schema.Literal("repair"), ...RepairJob.fields })
).annotations({
  identifier: "Work"
})
export type Work = typeof Work.Type

/** What came of work of the same `kind`. Every kind has an outcome and `attempts`, which hold its artifacts. */
export const WorkResult = Schema.Union(
  Schema.Struct({ kind: Schema.Literal("steps"), ...StepRun.fields }),
  Schema.Struct({ kind: Schema.Literal("inspect"), ...InspectionRun.fields }),
  Schema.Struct({ kind: Schema.Literal("scan"), ...ScanRun.fields }),
  Schema.Struct({ kind: Schema.Literal("repair"), ...RepairResult.fields })
).annotations({ identifier: "WorkResult" })
export type WorkResult = typeof WorkResult.Type

export const Progress = Schema.Struct({
  steps: Schema.Array(StepResult).annotations({ description: "The steps of the current attempt that have ended" })
}).annotations({ identifier: "Progress" })
export type Progress = typeof Progress.Type

/** The sole right to execute one run, for as long as it is renewed. */
export const Lease = Schema.Struct({
  runId: Id,
  token: Schema.String,
  workspaceId: Id,
  environmentId: Id,
  name: Schema.String,
  role: Schema.NullOr(Schema.String),
  work: Work,
  ttlMs: Schema.Number.annotations({ description: "It lapses this long after it was given or last renewed" }),
  isOnceOnly: Schema.Boolean.annotations({
    description: "The work must not be done twice, so it may begin only after a renewal has told the server so"
  })
}).annotations({ identifier: "Lease" })
export type Lease = typeof Lease.Type

/** The result of work that could not be done. */
export const errorResult = (of: Pick<Lease, "name" | "work">, code: ErrorCode, message: string): WorkResult => ({
  kind: of.work.kind,
  name: of.name,
  status: "error",
  code,
  message,
  durationMs: 0,
  attempts: [],
  values: {}
})
