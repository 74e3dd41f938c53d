import { STATUS_CODES } from "node:http"
import type { Matcher } from "@vera/core/steps"
import { pathOf } from "../../request/responsePath.ts"
import { equalTo, matching, on, opposite } from "./conditions.ts"
import type { Output } from "./Output.ts"
import { Api, aliases, api, fixed, isPlain, toJson, variable } from "./Value.ts"

const classes: Readonly<Record<string, Matcher>> = {
  ...{ ok: 200, accepted: 202, withoutContent: 204, badRequest: 400, unauthorized: 401, unauthorised: 401 },
  ...{ forbidden: 403, notFound: 404, notAcceptable: 406, rateLimited: 429 },
  ...{ info: { lt: 200 }, success: { gte: 200, lt: 300 }, redirection: { gte: 300, lt: 400 } },
  ...{ clientError: { gte: 400, lt: 500 }, serverError: { gte: 500 }, error: { gte: 400 } }
}

/** A response as a script sees it, from the variable in which a step stored it. */
export const responseOf = (output: Output, name: string) => {
  const part = (path: string) => variable(`${name}.${path}`)
  const header = (key: unknown) => part(pathOf("headers", [fixed(key, "A header's name").toLowerCase()]))
  const orExists = (value: Array<unknown>) => (value.length > 0 ? equalTo(value[0]) : { exists: true })
  const has = (key: unknown, ...value: Array<unknown>) => on(header(key), orExists(value))

  const assertion = (isNegated: boolean): Api => {
    const check = (subject: unknown, matcher: Matcher) => {
      output.assert(on(subject, isNegated ? opposite(matcher) : matcher))
      return self
    }
    const self: Api = api(
      "pm.response.to",
      {
        ...aliases("status statusCode statusReason", (code: unknown) =>
          Object.values(STATUS_CODES).includes(`${code}`)
            ? check(part("statusText"), `${code}`)
            : check(part("status"), typeof code === "number" ? code : equalTo(code))
        ),
        header: (key, ...value) => check(header(key), orExists(value)),
        body: (value) => {
          if (value instanceof RegExp) return check(part("text"), matching(value))
          return check(part(isPlain(value) ? "json" : "text"), value === undefined ? { truthy: true } : equalTo(value))
        },
        jsonBody: (...[path, ...value]) =>
          typeof path === "string"
            ? check(part(`json.${path}`), orExists(value))
            : check(part("json"), orExists(path ? [path] : [])),
        jsonSchema: (schema) => check(part("json"), { schema: toJson(schema, String) })
      },
      {
        ...aliases("to be have has and a an", () => self),
        ...Object.fromEntries(
          Object.entries(classes).map(([word, matcher]) => [word, () => check(part("status"), matcher)])
        ),
        not: () => assertion(!isNegated),
        json: () => check(part("json"), { exists: true }),
        withBody: () => check(part("text"), { truthy: true })
      }
    )
    return self
  }

  const response = api(
    "pm.response",
    { json: () => output.json(name), text: () => part("text") },
    {
      code: () => part("status"),
      status: () => part("statusText"),
      responseTime: () => part("durationMs"),
      headers: () => api("pm.response.headers", { get: header, has }),
      to: () => assertion(false)
    }
  )
  const legacy = {
    responseBody: part("text"),
    responseCode: { code: part("status"), name: part("statusText") },
    responseTime: part("durationMs"),
    responseHeaders: new Api("responseHeaders", (key) =>
      key === "hasOwnProperty" ? new Api(key, undefined, has) : header(key)
    )
  }
  return { response, legacy, header, part }
}
