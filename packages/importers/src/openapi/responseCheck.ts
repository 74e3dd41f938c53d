import type { ResponseCheck } from "@vera/core/steps"
import { isJsonType } from "../request/requestBody.ts"
import { fields, list, text, unlessEmpty } from "../source/loose.ts"
import { bundleSchema } from "./bundleSchema.ts"
import type { Operation } from "./Operation.ts"
import { child, children, type Part } from "./References.ts"

/** What a successful response must be: a documented status, with its required headers and a body that fits. */
export const responseCheck = (operation: Operation) => {
  const { description, references, part, isVersion2, method } = operation
  const all = children(references.at(part, "responses"))
  // Beside a documented success, the default describes errors.
  const chosen =
    [/^2/, /^3(?!04)/, /^default$/]
      .map((kind) => all.filter(([code]) => kind.test(code)))
      .find((it) => it.length > 0) ?? []
  const codes = chosen.map(([code]) => Number(code))
  const isRedirect = chosen[0]?.[0].startsWith("3") ?? false
  const range = isRedirect ? { gte: 300, lt: 400 } : { gte: 200, lt: 300 }
  const status = codes.length === 0 || codes.some(Number.isNaN) ? range : codes.length > 1 ? { oneOf: codes } : codes[0]

  const produces = list(fields(part.value).produces ?? fields(description.value).produces).map(text)
  const jsonOf = (response: Part) => {
    const [type, holder] = isVersion2
      ? [produces.length > 0 ? produces.find(isJsonType) : "application/json", response]
      : (children(child(response, "content")).find(([name]) => isJsonType(name)) ?? [])
    const schema = holder && child(holder, "schema")
    const isJson = schema?.value !== undefined && fields(schema.value).type !== "file"
    return type && isJson && method !== "HEAD" ? [{ type, ...bundleSchema(schema, references, "response") }] : []
  }
  const responses = chosen.map(([, it]) => references.follow(it))
  const bodies = responses.flatMap(jsonOf)
  const [first] = bodies
  const isAlike = bodies.length === responses.length && bodies.every((it) => text(it.schema) === text(first?.schema))
  const required = (response: Part) =>
    children(child(response, "headers")).flatMap(([name, it]) =>
      fields(references.follow(it).value).required ? name : []
    )
  const headers = responses
    .map(required)
    .reduce((a, b) => a.filter((name) => b.includes(name)), responses.flatMap(required))
  const check: ResponseCheck = {
    status,
    headers: unlessEmpty(Object.fromEntries(headers.map((name) => [name, { exists: true }]))),
    json: first && isAlike && unlessEmpty(first.schema) ? { $: { schema: first.schema } } : undefined
  }
  const leftOut = isAlike ? [...(first?.leftOut ?? [])] : first ? ["the body, which differs by status"] : []
  return { check, isRedirect, accept: first?.type, leftOut }
}
