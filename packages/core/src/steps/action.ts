import * as Schema from "effect/Schema"
import { field } from "./Matcher.ts"

export const Milliseconds = Schema.Int.pipe(Schema.between(0, 3_600_000))

export const commonFields = {
  note: field(Schema.String, "What the step is for. Reports show it"),
  soft: field(Schema.Boolean, "If the step fails, the test goes on, and fails at its end"),
  timeoutMs: field(Milliseconds, "How long the step may wait")
}

/** The schema of one kind of step. */
export const action = <const Name extends string, Fields extends Schema.Struct.Fields>(
  name: Name,
  description: string,
  fields: Fields
) => Schema.Struct({ action: Schema.Literal(name), ...fields, ...commonFields }).annotations({ description })

export const record = <S extends Schema.Schema.Any>(value: S) => Schema.Record({ key: Schema.String, value })
