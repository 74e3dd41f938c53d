import * as Schema from "effect/Schema"

/** The likely cause of a failure. It never changes an exit code. */
export const Triage = Schema.Struct({
  label: Schema.Literal("app-bug", "test-bug", "flake", "already-failing", "environment", "unknown"),
  /** One line. Failures with the same label and cause are one group. */
  cause: Schema.String,
  evidence: Schema.Array(Schema.String)
})
export type Triage = typeof Triage.Type
