import type { Pattern } from "@vera/core/steps"
import { call } from "../code/language/calls.ts"
import { explore } from "../code/language/control.ts"
import { fieldsOf, fixedNumber, fixedText, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { pause } from "../code/library/globals.ts"
import { anyStatus, appendedUrl, bodyOf, type Exchange, exchange, valuesOf } from "../code/page/network.ts"
import type { Run } from "../code/Run.ts"
import { concat, flag, js, regexIn } from "../code/value/residual.ts"
import {
  api,
  Getter,
  isCallable,
  isRecord,
  type Methods,
  Obj,
  record,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { type Cy, chainOf, fixed, subjectOf } from "./Chain.ts"

const isMethod = (value: Value) =>
  typeof value === "string" && /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i.test(value)

/** A part is stored only if it is read. */
const lazily = (parts: Record<string, () => Value>): Obj =>
  Object.entries(parts).reduce(
    (all, [key, read]) => all.define(key, new Getter(read)),
    new Obj(new Unknown("This part of a request or response is not kept"))
  )

const responseOf = (read: Exchange) =>
  lazily({
    status: () => read("status"),
    statusCode: () => read("status"),
    isOkStatusCode: () => flag(js`${read("status")} < 400`),
    body: () => read("body"),
    headers: () => read("headers"),
    duration: () => read("durationMs")
  })

/** Cypress matches a glob against the whole URL, or against its path on any host. */
const routePattern = (run: Run, url: Value, isPathname: boolean): Pattern => {
  if (regexIn(url)) return run.pattern(url)
  const glob = run.syntax(url, "url") + (isPathname ? "{,?**}" : "")
  if (/^(\*\*|[a-z]+:\/\/|\{\{)/.test(glob)) return glob
  return glob === "*" ? "**" : glob.startsWith("/") ? `*://*${glob}` : `**/${glob}`
}

export const networkCommands = (
  cy: Cy,
  baseUrl: () => string | undefined,
  fixture: (name: Value) => Value
): Methods => {
  const { run } = cy
  const answerOf = (given: Value) => {
    const fields = "statusCode headers body fixture forceNetworkError delay delayMs"
    const isShaped = isRecord(given) && fieldsOf(run, given).some(([key]) => fields.split(" ").includes(key))
    const { get, flag } = optionsOf(run, isShaped ? given : record({ body: given }), fields)
    return {
      status: get("statusCode") === undefined ? undefined : fixedNumber(run, get("statusCode")),
      headers: run.texts(get("headers")),
      ...bodyOf(run, get("fixture") === undefined ? get("body") : fixture(get("fixture"))),
      abort: flag("forceNetworkError"),
      delayMs: milliseconds(run, get("delay") ?? get("delayMs"))
    }
  }
  const answerBy = (handler: Value) => {
    let answer: ReturnType<typeof answerOf> | undefined
    const reply = (first: Value, body: Value, headers: Value) => {
      if (run.nesting > nesting || isCallable(first)) unsupported("A handler answers by the request or the response")
      answer =
        first === undefined
          ? undefined
          : answerOf(typeof first === "number" ? record({ statusCode: first, body, headers }) : first)
    }
    const request = api("the request", {
      reply,
      continue: (more) => (more ? unsupported("A handler reads the response") : undefined),
      destroy: () => reply(record({ forceNetworkError: true }), undefined, undefined)
    })
    const nesting = run.nesting + 1
    const { steps, changes } = explore(run, () => void call(run, handler, [request]))
    if (run.hasEffect(steps) || changes.size > 0)
      unsupported("A handler of intercepted requests does more than give one answer")
    run.steps.push(...steps)
    return answer
  }
  const awaitRoute = (alias: Value, options: Value) => {
    const name = subjectOf(member(run, cy.state.aliases, fixedText(run, alias, "An alias").replace(/^@/, "")))?.route
    if (name === undefined) return unsupported("An alias that is waited for names no intercept")
    const { timeoutMs = 35_000 } = optionsOf(run, options, "requestTimeout responseTimeout")
    const read = exchange(run, { action: "awaitRequest", name, timeoutMs })
    const request = lazily({
      url: () => read("request.url"),
      method: () => read("request.method"),
      headers: () => read("request.headers"),
      body: () => read("request.body")
    })
    return lazily({ request: () => request, response: () => responseOf(read) })
  }
  const commands: Methods = {
    // What came before `intercept`.
    server: (options) => optionsOf(run, options, "") && chainOf(cy, fixed(undefined)),
    route: (...args) => {
      const [method, url, answer] = isMethod(args[0]) ? args : ["GET", ...args]
      if (isRecord(url) || isCallable(url) || isCallable(answer)) unsupported("cy.route is given options or a function")
      const name = typeof answer === "string" ? /^(?:fixture|fx):(.*)/.exec(answer)?.[1] : undefined
      return commands.intercept?.(
        method,
        url,
        answer === undefined ? undefined : record(name ? { fixture: name } : { body: answer })
      )
    },
    request: (...args) => {
      const [method, url, body] = isMethod(args[0]) ? args : [undefined, ...args]
      const known =
        "url method body form headers qs auth failOnStatusCode followRedirect gzip encoding retryOnStatusCodeFailure retryOnNetworkFailure"
      const {
        get,
        flag,
        timeoutMs = 30_000
      } = optionsOf(run, isRecord(url) ? url : record({ method, url, body }), known)
      const auth = (...keys: Array<string>) =>
        keys.map((key) => option(run, get("auth"), key)).find((it) => it !== undefined)
      const bearer =
        auth("bearer") === undefined ? undefined : { Authorization: run.text(concat("Bearer ", auth("bearer"))) }
      const read = exchange(run, {
        action: "http",
        method:
          get("method") === undefined
            ? undefined
            : run.text(get("method")).replace(/^[a-z]+$/, (it) => it.toUpperCase()),
        url: appendedUrl(run, baseUrl(), get("url")),
        query: valuesOf(run, get("qs")),
        headers: bearer ? { ...run.texts(get("headers")), ...bearer } : run.texts(get("headers")),
        auth:
          get("auth") && !bearer
            ? { username: run.text(auth("username", "user")), password: run.text(auth("password", "pass")) }
            : undefined,
        ...(flag("form") ? { form: valuesOf(run, get("body")) } : bodyOf(run, get("body"))),
        followRedirects: flag("followRedirect"),
        expect: flag("failOnStatusCode") === false ? anyStatus : undefined,
        timeoutMs
      })
      return chainOf(cy, fixed(responseOf(read)))
    },
    intercept: (...args) => {
      const [verb, match, response] = isMethod(args[0]) && args.length > 1 ? args : [undefined, ...args]
      const { get } = optionsOf(run, isRecord(match) ? match : record({ url: match }), "url method path pathname times")
      const method = verb ?? get("method")
      const url = routePattern(run, get("url") ?? get("path") ?? get("pathname") ?? "**", get("pathname") !== undefined)
      const common = {
        url,
        method: method === undefined || method === "*" ? undefined : run.text(method),
        as: run.fresh("request")
      }
      const isQuiet =
        isRecord(response) &&
        fieldsOf(run, response)
          .map(([key]) => key)
          .join() === "log"
      const answer = isCallable(response)
        ? answerBy(response)
        : response === undefined || isQuiet
          ? undefined
          : answerOf(response)
      const times = get("times") === undefined ? undefined : fixedNumber(run, get("times"))
      run.emit(answer ? { action: "stub", ...common, ...answer, times } : { action: "watchRequest", ...common })
      return chainOf(cy, { ...fixed(null), route: common.as })
    },
    wait: (what, options) => {
      if (Array.isArray(what)) return chainOf(cy, fixed(what.map((it) => awaitRoute(it, options))))
      return chainOf(
        cy,
        fixed(typeof what === "string" && what.startsWith("@") ? awaitRoute(what, options) : pause(run, what))
      )
    }
  }
  return commands
}
