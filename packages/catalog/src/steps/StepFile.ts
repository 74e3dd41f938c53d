import { StepGroup, Steps, StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"

const { $schema, version, name } = StepTest.fields

/** What a test's file holds. Without a name, the test takes its file's. */
export const TestFile = Schema.Union(Schema.Struct({ ...StepTest.fields, name: Schema.optional(name) }), Steps)

/** What a shared group's file holds. */
export const GroupFile = Schema.Union(
  Schema.Struct({ $schema, version, description: StepTest.fields.description, ...StepGroup.fields }),
  Steps
)
