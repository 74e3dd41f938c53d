import { Head } from "@vera/core"
import * as Schema from "effect/Schema"

export const Criterion = Schema.Struct({
  name: Schema.Literal("suite", "impact", "issues", "flakes"),
  /** `unknown` lacks evidence, and stops a release. `absent` does not apply: a project with no server has no issues. */
  status: Schema.Literal("met", "missed", "unknown", "absent"),
  detail: Schema.String,
  /** The tests, rules, files or issues behind the status. */
  items: Schema.Array(Schema.String)
})
export type Criterion = typeof Criterion.Type

export const ReleaseVerdict = Schema.Struct({
  ship: Schema.Boolean,
  head: Head,
  /** The environment whose passes count, if one was chosen. */
  environment: Schema.optional(Schema.String),
  base: Schema.NullOr(Schema.Struct({ ref: Schema.String, commit: Schema.String })),
  criteria: Schema.Array(Criterion),
  exitCode: Schema.Literal(0, 2, 3, 4),
  /** Why, in one line. */
  exitReason: Schema.String
})
export type ReleaseVerdict = typeof ReleaseVerdict.Type
