import * as Schema from "effect/Schema"
import { action, type commonFields, record } from "./action.ts"
import { field, Json, Matcher } from "./Matcher.ts"
import { networkSteps } from "./networkSteps.ts"
import { pageSteps } from "./pageSteps.ts"
import { Target } from "./Target.ts"

const state = (description: string) => field(Schema.Boolean, description)

/** What must hold of the page, an element or a variable. All that is given must hold at one time. */
export const Expectation = Schema.Struct({
  target: Schema.optional(Target),
  text: field(Matcher, "The element's text, with white space collapsed. A list has an item for each match"),
  value: field(Matcher, "A field's value; a list for a multiple select"),
  attribute: field(record(Matcher), "By attribute name"),
  property: field(record(Matcher), "By DOM property name"),
  css: field(record(Matcher), "By computed style property"),
  hasClass: field(record(Schema.Boolean), "By class name: whether the element has it"),
  count: field(Matcher, "How many elements match"),
  visible: state("An element that is absent is not visible"),
  attached: state("In the document"),
  enabled: state("Not disabled"),
  editable: state("Neither disabled nor read-only"),
  checked: state("Checked"),
  focused: state("Has the focus"),
  empty: state("Has no text or value"),
  inViewport: state("At least partly in view"),
  url: field(Matcher, "The page's URL. Plain text may be relative to the base URL"),
  title: field(Matcher, "The page's title"),
  dialog: field(Matcher, "The message of the next dialog not yet checked"),
  cookie: field(record(Matcher), "By cookie name"),
  variable: field(record(Matcher), "By variable, or by a path in one")
}).annotations({ identifier: "Expectation" })
export type Expectation = typeof Expectation.Type

const simpleSteps = [
  ...pageSteps,
  ...networkSteps,
  action("expect", "Waits until something holds", Expectation.fields),
  action("store", "Reads a value from the page into a variable", {
    as: Schema.String,
    target: Schema.optional(Target),
    from: field(
      Schema.Literal("text", "value", "attribute", "count", "url", "title", "cookie", "variable", "cookies", "console"),
      "By default, the target's text. `cookies` and `console` are lists: of all cookies, and of messages and page errors"
    ),
    name: field(Schema.String, "The attribute, cookie or variable"),
    regex: field(Schema.String, "Keeps the first group of this regular expression, or its whole match"),
    secret: field(Schema.Boolean, "Keeps the value out of every output")
  }),
  action("set", "Sets variables", { variables: record(Json) }),
  action("use", "Runs a step group", {
    group: Schema.String,
    with: field(record(Json), "The group's parameters")
  }),
  action("fail", "Fails the test", { message: Schema.String }),
  action("unconverted", "Stands for code that an import could not convert. A test that holds one cannot pass", {
    source: Schema.String.annotations({ description: "The file and line of the code" }),
    reason: Schema.String
  })
] as const

export interface IfStep extends Schema.Struct.Type<typeof commonFields> {
  readonly action: "if"
  readonly condition: Expectation
  readonly steps: ReadonlyArray<Step>
  readonly else?: ReadonlyArray<Step> | undefined
}

export interface TryStep extends Schema.Struct.Type<typeof commonFields> {
  readonly action: "try"
  readonly steps: ReadonlyArray<Step>
  readonly else?: ReadonlyArray<Step> | undefined
}

export interface RetryStep extends Schema.Struct.Type<typeof commonFields> {
  readonly action: "retry"
  readonly steps: ReadonlyArray<Step>
}

export interface RepeatStep extends Schema.Struct.Type<typeof commonFields> {
  readonly action: "repeat"
  readonly times?: number | string | undefined
  readonly while?: Expectation | undefined
  readonly as?: string | undefined
  readonly steps: ReadonlyArray<Step>
}

export type Step = (typeof simpleSteps)[number]["Type"] | IfStep | TryStep | RetryStep | RepeatStep
export type StepOf<Action extends Step["action"]> = Extract<Step, { readonly action: Action }>

export const Steps = Schema.Array(Schema.suspend((): Schema.Schema<Step> => Step))

export const Step: Schema.Schema<Step> = Schema.Union(
  ...simpleSteps,
  action("if", "Runs steps if something holds now, or within `timeoutMs`", {
    condition: Expectation,
    steps: Steps,
    else: Schema.optional(Steps)
  }),
  action("try", "Runs steps until one fails, which does not fail the test", {
    steps: Steps,
    else: field(Steps, "Run if one failed")
  }),
  action("retry", "Runs steps again from the first until all pass, for as long as an assertion waits", {
    steps: Steps
  }),
  action("repeat", "Runs steps a number of times, or while something holds", {
    times: field(Schema.Union(Schema.NonNegativeInt, Schema.String), "A number, or a placeholder for one"),
    while: field(Expectation, "Checked before each pass"),
    as: field(Schema.String, "A variable for the number of the pass, from 0"),
    steps: Steps
  })
).annotations({ identifier: "Step" })
