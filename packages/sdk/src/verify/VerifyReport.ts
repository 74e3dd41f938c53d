import { AppReport, TestResult, Verification } from "@vera/core"
import * as Schema from "effect/Schema"

/** What `verify` answers, as data. */
export const VerifyReport = Schema.Struct({
  ...TestResult.fields,
  ...Verification.fields,
  app: AppReport,
  warnings: Schema.Array(Schema.String),
  /** 0 is a pass, 1 a failure, and 2 no verdict. */
  exitCode: Schema.Literal(0, 1, 2),
  exitReason: Schema.String
})
export type VerifyReport = typeof VerifyReport.Type
