import * as Schema from "effect/Schema"
import { field } from "./Matcher.ts"
import type { Step } from "./Step.ts"
import { StepRun } from "./StepRun.ts"
import type { StepTest } from "./StepTest.ts"
import { Target } from "./Target.ts"

export const defaultInspected = 60

/** Which of a page's elements to list. */
export const Narrowing = Schema.Struct({
  within: field(Target, "Lists only what is inside this"),
  search: field(
    Schema.String.pipe(Schema.maxLength(200)),
    "Lists only elements whose text, role, test id or row has all these words"
  ),
  controlsOnly: field(Schema.Boolean, "Lists only what can be clicked or typed into"),
  limit: field(Schema.Int.pipe(Schema.between(1, 300)), `The most elements to list. By default, ${defaultInspected}`)
})
export type Narrowing = typeof Narrowing.Type

const Text = Schema.optional(Schema.String)
const Texts = Schema.optional(Schema.Array(Schema.String))

export const InspectedElement = Schema.Struct({
  /** Finds it and nothing else. */
  target: Target,
  /** Its role, or its tag, where the target does not say. An input has its type instead. */
  kind: Text,
  /** What it shows, where the target does not say. Never a field's value. */
  text: Text,
  href: Text,
  states: Texts,
  options: Texts
})
export type InspectedElement = typeof InspectedElement.Type

/** What a page shows. It holds no secret, but all its text is the page's own, and so is not to be trusted. */
export const Inspection = Schema.Struct({
  url: Schema.String,
  title: Schema.String,
  /** In the order of the page. */
  elements: Schema.Array(InspectedElement),
  /** How many more there are. Dialogs, alerts and controls are kept first, and the tails of long lists last. */
  omitted: Schema.Int
}).annotations({ identifier: "Inspection" })
export type Inspection = typeof Inspection.Type

/** The run of the steps, and the page that they left. After a failed step, that is the page on which it failed. */
export const InspectionRun = Schema.Struct({ ...StepRun.fields, page: Schema.optional(Inspection) })
export type InspectionRun = typeof InspectionRun.Type

/** Opens `url`, then runs `steps`. Steps that begin with no `goto` start at the base URL. */
export const stepsToInspect = (url: string | undefined, steps: ReadonlyArray<Step> = []): StepTest => {
  const start = url ?? (steps[0]?.action === "goto" ? undefined : "{{baseUrl}}")
  return {
    name: `Inspect ${url?.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//") || "the page"}`,
    steps: start === undefined ? steps : [{ action: "goto", url: start }, ...steps]
  }
}

/** One line for each element, which starts with its target. Texts are quoted, so that none can pass for a line. */
export const describeInspection = ({ url, title, elements, omitted }: Inspection): string =>
  [
    `${url} ${JSON.stringify(title)}`,
    ...elements.map(({ target, kind, text, href, states = [], options }) =>
      [
        JSON.stringify(target),
        kind,
        text && JSON.stringify(text),
        href && `-> ${href}`,
        ...states,
        options && JSON.stringify(options)
      ]
        .filter(Boolean)
        .join(" ")
    ),
    ...(omitted > 0 ? [`${omitted} more. Narrow with within, search or controlsOnly, or raise limit.`] : [])
  ].join("\n")
