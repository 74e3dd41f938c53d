import { suggestNames } from "@vera/core"
import { builtInNames, StepTest, valueAt } from "@vera/core/steps"
import * as JSONSchema from "effect/JSONSchema"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { notFound } from "../call/ToolError.ts"
import { tool } from "../Tool.ts"

export const exampleSteps = [
  { action: "goto", url: "/cart" },
  { action: "fill", target: { label: "Coupon" }, value: "WELCOME10" },
  { action: "click", target: { role: "button", name: "Apply" } },
  { action: "expect", target: { testId: "total" }, text: { contains: "$42" } },
  { action: "store", target: { testId: "total" }, as: "total" },
  { action: "http", method: "POST", url: "/api/orders", json: { total: "{{total}}" }, expect: { status: 201 } }
]

const shared = ["action", "note", "soft", "timeoutMs"]
const parts = {
  test: "StepTest",
  target: "Target",
  matcher: "Matcher",
  response: "ResponseCheck",
  file: "FileSource",
  pattern: "Pattern"
}

/** The JSON Schema of each action, and of each part that actions share. */
const topicsOf = () => {
  const { $defs = {} } = JSONSchema.make(StepTest)
  const steps = valueAt($defs, ["Step", "anyOf"])
  const actions = (Array.isArray(steps) ? steps : []).map((step): [string, unknown] => [
    `${valueAt(step, ["properties", "action", "enum"])}`,
    step
  ])
  const others = Object.entries(parts).flatMap(
    ([topic, name]): Array<[string, unknown]> => ($defs[name] ? [[topic, $defs[name]]] : [])
  )
  return { actions, others }
}

const fieldsOf = (schema: unknown) => {
  const required = [valueAt(schema, ["required"])].flat()
  const names = Object.keys(valueAt(schema, ["properties"]) ?? {}).filter((name) => !shared.includes(name))
  return names.map((name) => (required.includes(name) ? name : `${name}?`)).join(", ")
}

const withoutNoise = (key: string, value: unknown) =>
  (key === "title" && Predicate.isString(value)) || value === false ? undefined : value

function* reference({ topic }: { readonly topic?: string | undefined }) {
  const { actions, others } = topicsOf()
  const all = new Map([...actions, ...others])
  if (topic !== undefined) {
    const schema =
      all.get(topic) ?? (yield* notFound(`There is no such topic. ${suggestNames(topic, [...all.keys()], "")}`))
    return { topic, schema: JSON.parse(JSON.stringify(schema, withoutNoise)) }
  }
  return {
    example: exampleSteps,
    actions: Object.fromEntries(
      actions.flatMap(([name, it]) =>
        name === "unconverted" ? [] : [[name, `${valueAt(it, ["description"])}. ${fieldsOf(it)}`]]
      )
    ),
    everyStep: "note?, soft? (go on after a failure), timeoutMs?",
    target: `One of role (with name), label, text, placeholder, altText, title, testId, css. Narrow with exact, hasText, within, nth. It must match one element.`,
    matchers: "Plain text must equal. Else {contains}, {regex}, {not} and more.",
    waiting: "Actions and expect wait by themselves. Add no pauses.",
    variables: `{{name}}, {{secret.NAME}}, {{totp.NAME}}, and built in: ${[...builtInNames].join(", ")}.`,
    next: `For more, give an action as the topic, or one of: ${others.map(([name]) => name).join(", ")}.`
  }
}

export const stepReference = tool("get_step_reference", "Explain the step language, or one action of it.", {
  kind: "read",
  input: { topic: Schema.optional(Schema.String) },
  onServer: reference,
  inCheckout: reference
})
