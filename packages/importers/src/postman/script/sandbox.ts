import { isCredentialName } from "@vera/core/plain"
import type { Step } from "@vera/core/steps"
import type { HttpStep } from "../../request/requestBody.ts"
import { type Fields, fields, text } from "../../source/loose.ts"
import { nameOf, type Variables } from "../Variables.ts"
import { expectOf } from "./chai.ts"
import { on, truthOf } from "./conditions.ts"
import { library } from "./library.ts"
import type { Output } from "./Output.ts"
import { responseOf } from "./response.ts"
import { Api, aliases, api, call, fixed, fn, isPlain, isScalar, Later, lose, toJson, variable } from "./Value.ts"

export interface Setting {
  readonly output: Output
  readonly variables: Variables
  readonly name: string
  readonly request: Fields
  /** Takes the headers that a script adds. Undefined once the request is sent. */
  readonly added: Map<string, string> | undefined
  /** The step for a request that a script sends. Its texts are a step's already. */
  readonly toStep: (request: Fields) => HttpStep
}

const variableScope = ({ output, variables }: Setting) => {
  const get = (given: unknown) => {
    const name = fixed(given, "A variable's name")
    const known = variables.written.get(name)
    const as = variables.read(name)
    const isGiven = variables.written.has(name) || variables.given.has(name)
    const value = variables.given.get(name)
    const isFixed = !variables.written.has(name) && !isCredentialName(name) && !value?.includes("{{")
    // An environment may give it. A script that only asks whether one did finds it empty.
    const onAsked = () =>
      isGiven || (!isCredentialName(name) && variables.defaults.has(as)) || variables.defaults.set(as, "")
    return known ? known.value : new Later(`{{${as}}}`, onAsked, isFixed ? { value } : undefined)
  }
  const set = (given: unknown, value?: unknown) => {
    const name = fixed(given, "A variable's name")
    const step: Step = {
      action: "set",
      soft: !isScalar(value) || undefined,
      variables: { [nameOf(name)]: toJson(value ?? "") }
    }
    if (output.doubt > 0 && !variables.written.has(name))
      if (variables.given.get(name)) variables.read(name)
      else variables.defaults.set(nameOf(name), "")
    output.steps.push(step)
    variables.write(name, output.doubt === 0 && isScalar(value) ? { value } : undefined)
  }
  const has = (given: unknown) => {
    const name = fixed(given, "A variable's name")
    const known = variables.written.get(name)
    return known
      ? known.value !== undefined
      : variables.written.has(name)
        ? truthOf(get(name))
        : variables.given.has(name)
  }
  const replaceIn = (template: unknown) => {
    const filled = new Later(variables.fill(fixed(template, "A template")))
    return `${template}`.includes("{{$") ? output.keep(filled) : filled
  }
  return { get, set, has, replaceIn, unset: (name: unknown) => set(name) }
}

/** The names that Postman gives a script, old and new. */
export const sandbox = (setting: Setting): Record<string, unknown> => {
  const { output, variables, request, added } = setting
  const scope = variableScope(setting)
  const answer = responseOf(output, "response")
  const sent = () => (added ? lose("There is no response before the request is sent") : answer)
  const named = (title: unknown, work: () => void) => {
    const outer = output.title
    output.title = title instanceof Later ? title.template : text(title)
    try {
      work()
    } finally {
      output.title = outer
    }
  }
  const test = (title: unknown, callback: unknown) =>
    named(title, () => {
      const done = fn((error) => error && output.assert(false))
      if (callback) output.checkingJson(() => call(callback, done))
    })
  const sendRequest = (given: unknown, callback: unknown) => {
    const as = output.fresh("response")
    const described = fields(toJson(isPlain(given) ? given : { url: given }, (it) => variables.fill(it)))
    output.steps.push({ ...setting.toStep(described), expect: { status: { gte: 100 } }, store: { [as]: "$" } })
    const { response } = responseOf(output, as)
    return callback ? call(callback, null, response) : response
  }
  const addHeader = (header: unknown) => {
    if (!added || output.doubt > 0 || !isPlain(header))
      return lose("A header is added under a condition, or as one text")
    added.set(fixed(header.key, "A header's name"), text(toJson(header.value, (it) => variables.fill(it))))
  }
  const cookie = (name: unknown) => {
    const as = output.fresh("cookie")
    const key = fixed(name, "A cookie's name")
    const steps: Array<Step> = [{ action: "store", as, from: "cookie", name: key }]
    output.steps.push(
      { action: "set", variables: { [as]: null } },
      { action: "if", condition: { cookie: { [key]: { exists: true } } }, steps }
    )
    return variable(as)
  }
  const body = () => new Later(variables.fill(text(fields(request.body).raw)))
  const inOrder = () => lose("setNextRequest changes the order of requests, and steps run in theirs")
  const expect = (value: unknown) => (value === answer.response ? value : expectOf(output, value))
  const apis = {
    ...aliases("environment globals collectionVariables variables iterationData", api("pm.variables", scope)),
    test: api("pm.test", { skip: () => undefined }, {}, test),
    expect: api("pm.expect", { fail: () => output.assert(false) }, {}, expect),
    cookies: api("pm.cookies", { get: cookie, has: (name) => on(cookie(name), { type: "string" }) }),
    execution: api("pm.execution", { setNextRequest: inOrder }),
    visualizer: api("pm.visualizer", { set: () => undefined }),
    info: { requestName: setting.name, iteration: 0, iterationCount: 1 },
    request: api(
      "pm.request",
      { addHeader },
      {
        method: () => text(request.method) || "GET",
        headers: () => api("pm.request.headers", aliases("add upsert", addHeader)),
        url: () => api("pm.request.url", { toString: () => sent().part("url") }),
        body: () => api("pm.request.body", { toString: body }, { raw: body })
      }
    )
  }
  const results = new Map<string, unknown>()
  const byName = new Api("environment", scope.get)
  return {
    ...library(output),
    ...(added ? {} : answer.legacy),
    ...aliases("environment globals data", byName),
    pm: api(
      "pm",
      { sendRequest },
      {
        ...Object.fromEntries(Object.entries(apis).map(([key, it]) => [key, () => it])),
        response: () => sent().response
      }
    ),
    postman: api("postman", {
      // The old calls keep numbers as text.
      ...aliases("setEnvironmentVariable setGlobalVariable", (name: unknown, value: unknown) =>
        scope.set(name, typeof value === "number" ? `${value}` : value)
      ),
      ...aliases("getEnvironmentVariable getGlobalVariable", scope.get),
      ...aliases("clearEnvironmentVariable clearGlobalVariable", scope.unset),
      getResponseHeader: (name) => sent().header(name),
      setNextRequest: inOrder
    }),
    request: api("request", {}, { data: body, name: () => setting.name }),
    tv4: api("tv4", { validate: (data, schema) => on(data, { schema: toJson(schema, String) }) }),
    tests: new Api(
      "tests",
      (title) => results.get(title),
      (title, value) => {
        results.set(text(title), value)
        named(title, () => output.assert(truthOf(value)))
      }
    )
  }
}
