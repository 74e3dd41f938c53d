import { resolve } from "node:path"
import type { Pattern } from "@vera/core/steps"
import { expectTrue } from "../code/assertion/expectations.ts"
import { awaited, call } from "../code/language/calls.ts"
import { choose, explore, purely, retrying } from "../code/language/control.ts"
import { fieldsOf, fixedNumber, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { anyStatus, bodyOf, type Exchange, exchange, valuesOf } from "../code/page/network.ts"
import type { Run } from "../code/Run.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { Cell } from "../code/value/Journal.ts"
import { concat, flag, js, quoted } from "../code/value/residual.ts"
import {
  api,
  Dynamic,
  each,
  Host,
  ignored,
  isCallable,
  record,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { patientMs } from "./locators.ts"

/** Settles when it is awaited, and only once. */
export const pending = (run: Run, name: string, settle: () => Value): Host => {
  const [isSettled, result] = [new Cell(false), new Cell(undefined)]
  const awaited = () => {
    choose(
      run,
      isSettled.value,
      () => undefined,
      () => void run.journal.write(result, settle())
    )
    run.journal.write(isSettled, true)
    return result.value
  }
  return new Host(name, { awaited })
}

const requestOf = (run: Run, read: Exchange): Host =>
  api("request", {
    url: () => read("request.url"),
    method: () => read("request.method"),
    ...each("headers allHeaders", () => () => read("request.headers")),
    postData: () => read("request.text"),
    postDataJSON: () => read("request.body"),
    response: () => responseOf(run, read)
  })

const responseOf = (run: Run, read: Exchange): Host =>
  api("response", {
    status: () => read("status"),
    ok: () => flag(js`${read("status")} >= 200 && ${read("status")} < 300`),
    statusText: () => new Unknown("A response's status text is not kept", "inert"),
    ...each("url text json", (part) => () => read(part === "url" || part === "text" ? part : "json")),
    ...each("headers allHeaders", () => () => read("headers")),
    request: () => requestOf(run, read),
    ...ignored("finished dispose")
  })

/** A URL as Playwright resolves it: as a link on the base URL's page. */
export const urlOf = (run: Run, base: string | undefined, url: Value): string => {
  const text = run.syntax(url, "url")
  if (!base || text.startsWith("{{") || /^[a-z][a-z\d+.-]*:/i.test(text)) return text
  const [, path = "", rest = ""] = /^([^{?#]*)(.*)$/s.exec(text) ?? []
  return (URL.parse(path, base)?.href ?? path) + rest
}

export const requestContextOf = (run: Run, base: string | undefined, defaults?: Value): Host => {
  const send = (verb?: string) => (url: Value, options: Value) => {
    const { get, flag, timeoutMs } = optionsOf(
      run,
      options,
      "method data form params headers failOnStatusCode maxRedirects maxRetries ignoreHTTPSErrors"
    )
    const headers = [defaults, get("headers")].flatMap((it) => fieldsOf(run, it))
    const read = exchange(run, {
      action: "http",
      method: verb ?? (get("method") === undefined ? undefined : run.text(get("method"))),
      url: urlOf(run, base, url),
      query: valuesOf(run, get("params")),
      headers: headers.length > 0 ? run.texts(record(Object.fromEntries(headers))) : undefined,
      form: valuesOf(run, get("form")),
      ...bodyOf(run, get("data")),
      followRedirects: get("maxRedirects") === 0 ? false : undefined,
      expect: flag("failOnStatusCode") ? undefined : anyStatus,
      timeoutMs
    })
    return responseOf(run, read)
  }
  return api("request", {
    ...each("get post put patch delete head", (verb) => send(verb.toUpperCase())),
    fetch: send(),
    ...ignored("dispose")
  })
}

/** A text that every URL must hold for a predicate to be true, if its form shows one. */
const hintOf = (run: Run, predicate: Value, subject: (read: Exchange) => Value): Pattern => {
  const symbol: Exchange = (part) =>
    new Dynamic(part.endsWith("url") ? "url" : "other", { type: part.endsWith("url") ? "string" : undefined })
  const result = purely(run, () => awaited(run, call(run, predicate, [subject(symbol)])))
  const code = result instanceof Dynamic ? result.code : ""
  const [, first, rest = ""] = /^\(*url\.includes\(("[^"\\]*")\)(.*)$/s.exec(code) ?? []
  // `a && b` is written `a ? b : a`.
  const isNeeded =
    first && (rest === "" || (/^ \? /.test(rest) && new RegExp(`: url\\.includes\\(${quoted(first)}\\)\\)`).test(rest)))
  return isNeeded ? run.pattern(new RegExp(`${quoted(JSON.parse(first))}`)) : "**"
}

/** `waitForResponse` and `waitForRequest`. With a predicate, each request is tried in turn. */
export const waitForExchange = (run: Run, kind: "request" | "response", match: Value, options: Value): Host => {
  const subject = (read: Exchange) => (kind === "request" ? requestOf : responseOf)(run, read)
  const timeoutMs = optionsOf(run, options, "").timeoutMs || patientMs
  const name = run.fresh(kind)
  run.emit({
    action: "watchRequest",
    url: isCallable(match) ? hintOf(run, match, subject) : run.pattern(match),
    as: name
  })
  const next = () => subject(exchange(run, { action: "awaitRequest", name, timeoutMs }))
  if (!isCallable(match)) return pending(run, `a ${kind}`, next)
  return pending(run, `a ${kind}`, () =>
    retrying(run, timeoutMs, () => {
      const found = next()
      expectTrue(run, awaited(run, call(run, match, [found])))
      return found
    })
  )
}

/** `route`, for a handler that answers every request alike. */
export const addRoute = ({ run, files }: Spec, url: Value, handler: Value, options: Value): undefined => {
  const times = option(run, options, "times")
  const common = {
    action: "stub",
    url: run.pattern(url),
    times: times === undefined ? undefined : fixedNumber(run, times)
  } as const
  const request = new Unknown("A route's handler reads the request", "inert")
  const goOn = (changes: Value) => (changes === undefined ? undefined : unsupported("A route changes the request"))
  const route = api("route", {
    fulfill: (answer) => {
      const { get } = optionsOf(run, answer, "status headers contentType body json path")
      const type: Array<[string, Value]> = get("contentType") ? [["content-type", get("contentType")]] : []
      const path = get("path")
      const body = typeof path === "string" ? files.text(resolve(files.root, path)) : (path ?? get("body"))
      run.emit({
        ...common,
        status: get("status") === undefined ? undefined : fixedNumber(run, get("status")),
        headers: run.texts(record(Object.fromEntries([...fieldsOf(run, get("headers")), ...type]))),
        ...(get("json") === undefined
          ? bodyOf(run, body === undefined ? body : concat(body))
          : { json: run.json(get("json")) })
      })
    },
    abort: () => void run.emit({ ...common, abort: true }),
    ...each("continue fallback", () => goOn),
    request: () => request
  })
  const { steps, changes } = explore(run, () => void call(run, handler, [route, request]))
  for (const slot of changes.keys()) run.journal.write(slot, new Unknown("A route's handler keeps a value"))
  let delayMs = 0
  for (const step of steps) {
    if (step.action === "wait") delayMs += step.ms ?? 0
    else if (step.action === "stub") run.emit({ ...step, delayMs: milliseconds(run, delayMs) || undefined })
    else if (step.action === "unconverted" || !run.hasEffect([step])) run.steps.push(step)
    else unsupported("A route's handler answers by the request, or does more than answer")
  }
  if (delayMs > 0 && !steps.some((it) => it.action === "stub")) unsupported("A route holds a request back")
  return undefined
}

export const newRequestContext = (run: Run, base: string | undefined, options: Value): Host => {
  const { get } = optionsOf(run, options, "baseURL extraHTTPHeaders ignoreHTTPSErrors")
  const own = get("baseURL")
  return requestContextOf(
    run,
    typeof own === "string" ? own : base,
    member(run, options ?? record({}), "extraHTTPHeaders")
  )
}
