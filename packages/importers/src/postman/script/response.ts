import { STATUS_CODES } from "node:http"
import type { Conditions } from "@vera/core/steps"
import { chaiExpect, type Plugin } from "../../code/assertion/chai.ts"
import { checks } from "../../code/assertion/checks.ts"
import { expectPage, expectValue, negatedIf } from "../../code/assertion/expectations.ts"
import { fixedText, member } from "../../code/language/members.ts"
import { binary } from "../../code/language/operators.ts"
import { atPath } from "../../code/library/lodash.ts"
import type { Run } from "../../code/Run.ts"
import { plainOf, regexIn, variable } from "../../code/value/residual.ts"
import {
  api,
  type Facts,
  fn,
  Host,
  isRecord,
  lookUp,
  type Methods,
  record,
  type Value
} from "../../code/value/Value.ts"
import { exists } from "./namedTest.ts"

const codes = {
  ...{ ok: 200, accepted: 202, withoutContent: 204, badRequest: 400, unauthorized: 401, unauthorised: 401 },
  ...{ forbidden: 403, notFound: 404, notAcceptable: 406, rateLimited: 429 }
}
const classes: Readonly<Record<string, Conditions>> = {
  ...Object.fromEntries(Object.entries(codes).map(([word, equals]) => [word, { equals }])),
  ...{ info: { lt: 200 }, success: { gte: 200, lt: 300 }, redirection: { gte: 300, lt: 400 } },
  ...{ clientError: { gte: 400, lt: 500 }, serverError: { gte: 500, lt: 600 }, error: { gte: 400, lt: 600 } }
}

/** The variables in which steps stored responses. */
const stored = new WeakMap<object, string>()

const partsOf = (run: Run, name: string) => {
  const part = (path: string, type?: Facts["type"]) => variable(`${name}.${path}`, { type })
  const headers = variable(`${name}.headers`, { orEmpty: `${name}.headers` })
  return {
    ...{ code: part("status", "number"), status: part("statusText", "string"), time: part("durationMs", "number") },
    ...{ text: part("text", "string"), json: part("json") },
    header: (key: Value) => member(run, headers, fixedText(run, key, "A header's name").toLowerCase())
  }
}

/** The JSON of a stored response. Reading it throws if the body is none. */
export const jsonOf = (run: Run, name: string): Value =>
  expectPage(run, { variable: { [`${name}.json`]: exists } }, 0) ?? variable(`${name}.json`)

export const schemaMatcher = (schema: Value): Conditions => ({ schema: plainOf(schema, "A schema") })

/** Postman's assertions on a response, and `jsonSchema` on any value. */
const plugin =
  (run: Run): Plugin =>
  (subject, { name, args, flags }) => {
    const response = subject instanceof Host ? stored.get(subject) : undefined
    const isNegated = flags.has("not")
    const [first, second] = args
    const fit = (value: Value, matcher: Conditions) => expectValue(run, value, negatedIf(isNegated, matcher))
    if (!response) return name === "jsonSchema" ? (fit(subject, schemaMatcher(first)) ?? { subject }) : undefined
    const { code, status, text, json, header } = partsOf(run, response)
    const isOrExists = (value: Value, wanted: Value) =>
      checks.equal(run, value, wanted, (wanted === undefined) !== isNegated)
    const assertions: Methods = {
      status: () => isOrExists(Object.values(STATUS_CODES).includes(`${first}`) ? status : code, first),
      statusCode: () => isOrExists(code, first),
      statusReason: () => isOrExists(status, first),
      header: () => isOrExists(header(first), second),
      body: () =>
        first === undefined
          ? checks.truthy(run, text, undefined, isNegated)
          : (regexIn(first) ? checks.match : checks.equal)(run, isRecord(first) ? json : text, first, isNegated),
      withBody: () => checks.truthy(run, text, undefined, isNegated),
      json: () => isOrExists(json, undefined),
      jsonBody: () =>
        typeof first === "string" ? isOrExists(atPath(run, json, first), second) : isOrExists(json, first),
      jsonSchema: () => fit(isNegated ? jsonOf(run, response) : json, schemaMatcher(first))
    }
    const [kind, assertion] = [lookUp(classes, name), lookUp(assertions, name)]
    if (kind) fit(code, kind)
    else if (assertion) assertion()
    return kind || assertion ? { subject } : undefined
  }

export const expectOf = (run: Run, actual: Value): Host =>
  chaiExpect(run, actual, plugin(run), [...Object.keys(classes), "json", "withBody"])

/** A response as a script sees it, from the variable in which a step stored it. */
export const responseOf = (run: Run, name: string) => {
  const { code, status, text, time, header } = partsOf(run, name)
  const has = (key: Value, value: Value) => binary(run, value === undefined ? "!==" : "===", header(key), value)
  const response: Host = api(
    "pm.response",
    { json: () => jsonOf(run, name), text: () => text },
    {
      fields: {
        code: () => code,
        status: () => status,
        responseTime: () => time,
        headers: () => api("pm.response.headers", { get: header, has }),
        to: () => expectOf(run, response)
      }
    }
  )
  stored.set(response, name)
  const legacy = {
    responseBody: text,
    responseCode: record({ code, name: status }),
    responseTime: time,
    responseHeaders: new Host("responseHeaders", {
      get: (key) => ({ value: key === "hasOwnProperty" ? fn(has) : header(key) })
    })
  }
  return { response, legacy, header }
}
