import { decodeSteps } from "@vera/catalog/steps"
import type { Environment } from "@vera/core"
import { canonical } from "@vera/core/repair"
import {
  checkTest,
  describePath,
  findsNothing,
  type Inspection,
  isAssertion,
  type Step,
  type StepTest
} from "@vera/core/steps"
import { oneLine } from "@vera/sdk/report"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"

/** The step language has unions and recursion, which the providers' schemas do not allow, so each step is a text. */
export const Draft = Schema.Struct({
  explanation: Schema.String.annotations({
    description: "Two sentences for the reviewer, or why there can be no test"
  }),
  name: Schema.String.annotations({ description: "What a user observes when the app is right" }),
  steps: Schema.Array(Schema.String.annotations({ description: "One step, as JSON" })),
  failsAt: Schema.Number.annotations({
    description: "The position, from 0, of the step at which the bug shows. -1 if there is no bug"
  }),
  symptom: Schema.String.annotations({
    description: "The wrong text that this step will see, if the report quotes it. Else empty"
  })
})

/** A page can put words in a model's mouth, so a draft gets no script, request, file or secret, and no other site. */
const draftActions = [
  ...["goto", "reload", "back", "click", "hover", "fill", "type", "press"],
  ...["select", "check", "uncheck", "dialog", "viewport", "expect"]
]
const maxSteps = 40

export interface DraftSetting {
  /** Without its secrets. */
  readonly environment: Environment
  readonly pages: ReadonlyArray<Inspection>
  readonly isRepro: boolean
  readonly fields: Pick<StepTest, "role" | "rules" | "tags">
}

const staysInApp = (url: string, { baseUrl = "" }: Environment) => {
  // A placeholder in the host, or before it, could become any site.
  const filled = url.replace(/^\{\{baseUrl\}\}/, baseUrl).replace(/^\/?\{\{/, "//elsewhere.invalid/")
  return URL.parse(filled, baseUrl)?.origin === URL.parse(baseUrl)?.origin
}

const faultOf = (step: Step, { environment }: DraftSetting) => {
  if (!draftActions.includes(step.action))
    return `"${step.action}" is not allowed. Use only: ${draftActions.join(", ")}.`
  if (JSON.stringify(step).includes("***")) return "It must use no secret."
  if (step.action === "expect" && step.cookie) return "It must read no cookie."
  return step.action === "goto" && !staysInApp(step.url, environment)
    ? "It must stay in the app: give a path."
    : undefined
}

const parseStep = (text: string, at: number) =>
  Either.try({ try: (): unknown => JSON.parse(text), catch: () => `steps[${at}]: It is not JSON.` })

const warningsOf = (steps: ReadonlyArray<Step>, { pages }: DraftSetting) => {
  const seen = new Set(pages.flatMap(({ elements }) => elements.map(({ target }) => canonical(target))))
  const unseen = steps.flatMap((step, at) =>
    "target" in step && step.target && !seen.has(canonical(step.target)) ? `steps[${at}]` : []
  )
  return unseen.length > 0
    ? [`These targets are not among those that Vera read from the pages: ${unseen.join(", ")}.`]
    : []
}

/** What a model's reply proposes, or what is wrong with it. No steps means that it sees no way to a test. */
export const acceptDraft = (draft: typeof Draft.Type, setting: DraftSetting) =>
  Either.gen(function* () {
    const message = oneLine(draft.explanation, 1000)
    if (draft.steps.length === 0)
      return { status: "failed", message: `The model proposed no test: ${message}`, warnings: [] }
    if (draft.steps.length > maxSteps) return yield* Either.left(`A test can have at most ${maxSteps} steps.`)
    const written = {
      name: oneLine(draft.name, 200),
      ...setting.fields,
      steps: yield* Either.all(draft.steps.map(parseStep))
    }
    const definition = yield* Either.mapLeft(decodeSteps(JSON.parse(JSON.stringify(written))), (error) => error.message)
    const { steps } = definition
    const faults = [
      ...steps.flatMap((step, at) => (faultOf(step, setting) ? `steps[${at}]: ${faultOf(step, setting)}` : [])),
      ...checkTest(definition, setting.environment).map((it) => `${describePath(it.path)}: ${it.message}`),
      ...(steps[0]?.action === "goto" ? [] : ["steps[0]: It must be a goto."]),
      ...(steps.some(isAssertion) && !findsNothing(definition)
        ? []
        : ["The test must expect something that a blank page lacks."]),
      ...(setting.isRepro && !steps[draft.failsAt] ? ['"failsAt" must be the position of one of the steps.'] : [])
    ]
    if (faults.length > 0) return yield* Either.left(faults.slice(0, 10).join("\n"))
    const claim = setting.isRepro && { failsAt: draft.failsAt, symptom: oneLine(draft.symptom, 500) || null }
    return { status: "proposed", definition, message, warnings: warningsOf(steps, setting), ...claim }
  })
