import { chaiAssert } from "../../code/assertion/chai.ts"
import { expectTrue } from "../../code/assertion/expectations.ts"
import { call } from "../../code/language/calls.ts"
import { assign, choose, isPresent, stateOf, typeOf } from "../../code/language/control.ts"
import { fixedText, member, option, setMember } from "../../code/language/members.ts"
import { binary } from "../../code/language/operators.ts"
import { pause } from "../../code/library/globals.ts"
import { lodashOf } from "../../code/library/lodash.ts"
import { isIdle } from "../../code/page/listeners.ts"
import { anyStatus } from "../../code/page/network.ts"
import type { Run } from "../../code/Run.ts"
import { titleOf } from "../../code/suite/Suite.ts"
import { concat, flag, variable } from "../../code/value/residual.ts"
import {
  api,
  Dynamic,
  each,
  fn,
  Host,
  ignored,
  isRecord,
  lookUp,
  Obj,
  record,
  Unknown,
  unsupported,
  type Value
} from "../../code/value/Value.ts"
import type { HttpStep } from "../../request/requestBody.ts"
import { type Fields, fields, text } from "../../source/loose.ts"
import type { Variables } from "../Variables.ts"
import { type ScopeName, scopeNames } from "../Variables.ts"
import { bodies } from "./bodies.ts"
import { namedTest } from "./namedTest.ts"
import { expectOf, responseOf, schemaMatcher } from "./response.ts"
import { variableScope } from "./variableScope.ts"

export interface Setting {
  readonly run: Run
  readonly variables: Variables
  /** The script's own. */
  readonly code: string
  readonly name: string
  readonly request: Fields
  /** Takes the headers that a script adds. Undefined once the request is sent. */
  readonly added: Map<string, string> | undefined
  /** The step for a request that a script sends. Its texts are a step's already. */
  readonly toStep: (request: Fields) => HttpStep
}

/** The names that Postman gives a script, old and new. */
export const sandbox = (setting: Setting): Record<string, Value> => {
  const { run, variables, request, added } = setting
  const scopeOf = (name: ScopeName) => variableScope(run, variables, setting.code, name)
  const legacyScope = (name: string) =>
    scopeOf(/global/i.test(name) ? "globals" : name === "data" ? "iterationData" : "environment")
  const { json, toFields, bodyOf } = bodies(run, variables)
  const answer = responseOf(run, "response")
  const sent = () => (added ? unsupported("There is no response before the request is sent") : answer)
  const done = fn((error) =>
    choose(
      run,
      error,
      () => run.fail(undefined),
      () => undefined
    )
  )
  const sendRequest = (given: Value, callback: Value) => {
    const as = run.fresh("response")
    const described = fields(toFields(isRecord(given) ? given : record({ url: given })))
    run.emit({ ...setting.toStep(described), expect: anyStatus, store: { [as]: "$" } })
    const { response } = responseOf(run, as)
    return callback === undefined ? response : void call(run, callback, [null, response])
  }
  const addHeader = (header: Value) => {
    if (!added || run.nesting > 0 || !isRecord(header))
      return unsupported("A header is added under a condition, or as one text")
    added.set(
      fixedText(run, member(run, header, "key"), "A header's name"),
      text(toFields(option(run, header, "value")))
    )
  }
  const cookie = (given: Value) => {
    const [as, name] = [run.fresh("cookie"), fixedText(run, given, "A cookie's name")]
    // A check can find nothing in a part of a variable, where a whole one must be set.
    const keep = (variables: object) => run.emitPure({ action: "set", variables: { [as]: variables } })
    keep({})
    const steps = run.capture(
      () => run.emitPure({ action: "store", as, from: "cookie", name }) && keep({ value: `{{${as}}}` })
    )
    run.emit({ action: "if", condition: { cookie: { [name]: { exists: true } } }, steps })
    return member(run, variable(as, { orEmpty: as }), "value")
  }
  const inOrder = () => unsupported("setNextRequest changes the order of requests, and steps run in theirs")
  /** Once the request is sent, nothing that is done to it can matter. */
  const others = (name: string) => (key: string) =>
    added ? undefined : { value: new Unknown(`${name}.${key} has no counterpart in steps`, "inert") }
  const body = () => bodyOf(request)
  const url = () => sent() && variable("response.url", { type: "string" })
  /** No script can judge a schema, so a step does. */
  const validate = (data: Value, schema: Value) => {
    const subject = data instanceof Dynamic ? run.hold(data) : run.fresh()
    if (!(data instanceof Dynamic)) assign(run, [[subject, data]])
    const checks = { [subject]: schemaMatcher(schema) }
    return flag(stateOf(run, { variable: checks }).code, { checks, holder: undefined })
  }
  const pm = {
    ...Object.fromEntries(scopeNames.map((name) => [name, api("pm.variables", scopeOf(name))])),
    test: api("pm.test", ignored("skip"), {
      call: ([title, work]) => work && namedTest(run, title, () => call(run, work, [done]))
    }),
    expect: api("pm.expect", { fail: (message) => run.fail(message) }, { call: ([actual]) => expectOf(run, actual) }),
    cookies: api("pm.cookies", {
      get: cookie,
      has: (name, value) =>
        value === undefined ? isPresent(run, cookie(name)) : binary(run, "===", cookie(name), value)
    }),
    execution: api("pm.execution", { setNextRequest: inOrder }),
    visualizer: api("pm.visualizer", ignored("set")),
    info: new Obj(new Unknown("This part of pm.info is not known"))
      .define("requestName", setting.name)
      .define("iteration", 0)
      .define("iterationCount", 1),
    request: api(
      "pm.request",
      { addHeader },
      {
        get: others("pm.request"),
        fields: {
          method: () => text(request.method) || "GET",
          headers: () =>
            api(
              "pm.request.headers",
              each("add upsert", () => addHeader),
              { get: others("pm.request.headers") }
            ),
          url: () => api("pm.request.url", { toString: url }, { data: url, get: others("pm.request.url") }),
          body: () => api("pm.request.body", { toString: body }, { data: body, fields: { raw: body } })
        }
      }
    )
  }
  const results = new Obj()
  const packages = {
    lodash: lodashOf(run),
    chai: record({ expect: pm.expect, assert: chaiAssert(run) }),
    tv4: api("tv4", { validate }),
    uuid: api("uuid", { v4: () => run.take("fresh.uuid", "string", "uuid") })
  }
  return {
    ...(added ? {} : answer.legacy),
    ...each(
      "environment globals data",
      (name) =>
        new Host(name, {
          get: (key) => ({ value: legacyScope(name).get(key) }),
          set: () => unsupported(`A member of ${name} is assigned to`)
        })
    ),
    pm: api(
      "pm",
      { sendRequest },
      {
        fields: { response: () => sent().response },
        get: (key) => (lookUp(pm, key) ? { value: lookUp(pm, key) } : undefined)
      }
    ),
    postman: api("postman", {
      // The old calls keep as text whatever is not 0.
      ...each(
        "setEnvironmentVariable setGlobalVariable",
        (method) => (name: Value, value: Value) =>
          legacyScope(method).set(
            name,
            /^(number|boolean)$/.test(`${typeOf(value)}`)
              ? choose(
                  run,
                  binary(run, "===", value, 0),
                  () => 0,
                  () => concat(value)
                )
              : value
          )
      ),
      ...each("getEnvironmentVariable getGlobalVariable", (method) => legacyScope(method).get),
      ...each("clearEnvironmentVariable clearGlobalVariable", (method) => legacyScope(method).unset),
      getResponseHeader: (name) => sent().header(name),
      setNextRequest: inOrder
    }),
    request: api("request", {}, { fields: { data: body, name: () => setting.name } }),
    tests: new Host("tests", {
      get: (title) => ({ value: member(run, results, title) }),
      set: (title, value) => {
        setMember(run, results, titleOf(run, title), value)
        namedTest(run, title, () => expectTrue(run, value))
      }
    }),
    require: fn((name) => lookUp<Value>(packages, `${name}`) ?? new Unknown(`The package "${name}" is not followed`)),
    setTimeout: fn((work, time) =>
      isIdle(run, work) ? pause(run, time) : unsupported("A timer runs code beside the script")
    ),
    JSON: json,
    tv4: packages.tv4,
    _: packages.lodash
  }
}
