import { ChangeReport } from "@vera/core"
import { faultKinds } from "@vera/impact"
import * as Schema from "effect/Schema"

const Kind = Schema.Literal(...faultKinds)
const NamedTest = Schema.Struct({ id: Schema.String, name: Schema.String, file: Schema.String })

export const FaultReport = Schema.Struct({
  id: Schema.String,
  kind: Kind,
  path: Schema.String,
  line: Schema.Number,
  change: Schema.String,
  /** What `check` made of the edit. */
  effect: ChangeReport.fields.effect,
  selected: Schema.Number,
  /** `caught` broke a test, `survived` broke none, and `unbuildable` kept the app from building or starting. */
  outcome: Schema.Literal("caught", "survived", "unbuildable", "unfinished"),
  /** Tests seen to fail. A run stops once more failures would tell nothing, so there may be others. */
  broke: Schema.Number,
  /** Tests that it did not select, and that were never shown to pass or fail with it. */
  unchecked: Schema.Number,
  /** Tests that it breaks and does not select. */
  missed: Schema.Array(Schema.Struct({ ...NamedTest.fields, cause: Schema.String }))
})
export type FaultReport = typeof FaultReport.Type

export const Tally = Schema.Struct({
  planted: Schema.Number,
  caught: Schema.Number,
  /** A test counts once for each fault that misses it. */
  missed: Schema.Number,
  /** The mean share of the suite that a fault selects, from 0 to 1. */
  meanSelected: Schema.Number,
  /** The same over the caught faults alone; null if there are none. */
  meanSelectedOfCaught: Schema.NullOr(Schema.Number)
})
export type Tally = typeof Tally.Type

/** What `audit-map` answers, as data. */
export const AuditReport = Schema.Struct({
  seed: Schema.Number,
  /** The tests that took part. */
  totalTests: Schema.Number,
  /** Tests that do not pass without a fault. */
  setAside: Schema.Array(NamedTest),
  runs: Schema.Number,
  ...Tally.fields,
  kinds: Schema.Array(Schema.Struct({ kind: Kind, ...Tally.fields })),
  faults: Schema.Array(FaultReport),
  warnings: Schema.Array(Schema.String),
  exitCode: Schema.Literal(0, 1, 2, 3, 4),
  exitReason: Schema.String
})
export type AuditReport = typeof AuditReport.Type
