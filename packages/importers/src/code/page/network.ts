import type { StepOf } from "@vera/core/steps"
import { fieldsOf } from "../language/members.ts"
import type { Run } from "../Run.ts"
import { concat, dataOf, variable } from "../value/residual.ts"
import { Dynamic, type Facts, type Value } from "../value/Value.ts"

const parts = {
  status: "number",
  url: "string",
  text: "string",
  durationMs: "number",
  headers: undefined,
  json: undefined,
  body: undefined,
  "request.method": "string",
  "request.url": "string",
  "request.headers": undefined,
  "request.text": undefined,
  "request.body": undefined
} as const satisfies Record<string, Facts["type"]>

export type Exchange = (part: keyof typeof parts) => Dynamic

/** Sends or awaits a request. The step keeps only the parts of the exchange that the test goes on to read. */
export const exchange = (run: Run, step: StepOf<"http"> | StepOf<"awaitRequest">): Exchange => {
  const store: Record<string, string> = {}
  const id = run.fresh("")
  run.emit({ ...step, store })
  return (part) => {
    const name = part.replace(/\.(.)/, (_, first: string) => first.toUpperCase()) + id
    store[name] = part
    return variable(name, { type: parts[part] })
  }
}

export const anyStatus = { status: { gte: 100 } }

/** A body that is text is sent as it is, and any other as JSON. */
export const bodyOf = (run: Run, given: Value): { body?: string; json?: unknown } => {
  const body = dataOf(given)
  if (body === undefined || body === null) return {}
  const isText = typeof body === "string" || (body instanceof Dynamic && body.facts.type === "string")
  return isText ? { body: run.syntax(body, "body") } : { json: run.json(body) }
}

export const valuesOf = (run: Run, object: Value): Record<string, string | Array<string>> | undefined =>
  object === undefined
    ? undefined
    : Object.fromEntries(
        fieldsOf(run, object).flatMap(([key, it]) =>
          it === undefined ? [] : [[key, Array.isArray(it) ? it.map((item) => run.text(item)) : run.text(it)]]
        )
      )

const isAbsolute = /^[a-z][a-z\d+.-]*:/i

/** A URL as most frameworks join it to the base URL: after its path, even if it starts with a slash. */
export const appendedUrl = (run: Run, base: string | undefined, url: Value): string => {
  const whole = concat(url)
  const [first = "", ...rest] = typeof whole === "string" ? [whole] : (whole.facts.parts ?? [whole])
  if (typeof first !== "string" || isAbsolute.test(first)) return run.syntax(whole, "url")
  if (/^(localhost|127\.0\.0\.1)\b|^www\./.test(first)) return run.syntax(concat("http://", whole), "url")
  return run.syntax(concat(base?.replace(/\/+$/, "") ?? "", "/", first.replace(/^\//, ""), ...rest), "url")
}
