import * as Schema from "effect/Schema"
import { Emulation } from "../run/Environment.ts"
import { Milliseconds, record } from "./action.ts"
import { field, Json } from "./Matcher.ts"
import { Steps } from "./Step.ts"

const importedFrom = field(
  Schema.Struct({
    format: Schema.String,
    file: Schema.String.annotations({ description: "Repository-relative" }),
    titlePath: Schema.Array(Schema.String),
    digest: Schema.optional(Schema.String).annotations({ description: "Tells whether it was edited since" })
  }),
  "Written by an import"
)

export const StepGroup = Schema.Struct({
  params: field(record(Json), "Each parameter with its default, or with null if it must be given"),
  steps: Steps,
  importedFrom
}).annotations({ identifier: "StepGroup" })
export type StepGroup = typeof StepGroup.Type

const Names = Schema.Array(Schema.NonEmptyString)

/**
 * In its strings, `{{name}}` is a variable, `{{name.items[0]}}` a part of one, `{{secret.NAME}}` a secret,
 * `{{totp.NAME}}` the current one-time code of a secret, and `{{unique}}` a value that is new in each attempt
 * (`builtInNames` has the rest). `\{{` is two plain braces.
 * A string that is one placeholder and nothing else keeps its value's type where any JSON may stand.
 */
export const StepTest = Schema.Struct({
  $schema: Schema.optional(Schema.String),
  version: Schema.optional(Schema.Literal(1)),
  name: Schema.NonEmptyString,
  description: Schema.optional(Schema.String),
  tags: field(Names, "A test tagged `mutating` is never run twice without being asked to"),
  role: field(Schema.NullOr(Schema.NonEmptyString), "Who runs it. Null is nobody; by default, the environment's role"),
  rules: field(Names, "The ids of the rules that it protects"),
  skip: field(Schema.NonEmptyString, "Why it does not run"),
  variables: field(record(Json), "Defaults, which the environment's variables override"),
  emulate: field(Emulation, "Laid over the environment's"),
  testIdAttribute: field(Schema.NonEmptyString, "By default the environment's, or data-testid"),
  timeoutMs: field(Milliseconds, "For one attempt. By default, 30 seconds"),
  expectTimeoutMs: field(Milliseconds, "How long an assertion waits. By default, 5 seconds"),
  actionTimeoutMs: field(
    Milliseconds,
    "How long any other step waits. By default, until the page is idle after 5 seconds"
  ),
  retries: field(Schema.Int.pipe(Schema.between(0, 5)), "Further attempts after a failure"),
  groups: field(record(StepGroup), "Step groups for `use`, besides the shared ones"),
  setup: field(Steps, "Run first"),
  steps: Steps,
  cleanup: field(Steps, "Run last, even after a failure"),
  importedFrom
}).annotations({ identifier: "StepTest" })
export type StepTest = typeof StepTest.Type

export const isMutating = ({ tags = [] }: Pick<StepTest, "tags">): boolean =>
  tags.some((tag) => /^@?mutating$/.test(tag))
