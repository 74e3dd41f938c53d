import { validateHeaderName, validateHeaderValue } from "node:http"
import { headersFor, originHeaders, VeraError } from "@vera/core"
import type { StepOf } from "@vera/core/steps"
import { loadFile } from "../loadFile.ts"
import { allowSecret, resolveUrl } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { reasonOf, StepFailed } from "../StepFailed.ts"
import type { Exchange } from "../StepObserver.ts"
import type { StepSetting } from "../StepSetting.ts"
import { Readable } from "./Readable.ts"
import { send } from "./send.ts"

type Request = Exchange["request"]

const maxRedirects = 20

/** Names in lower case. A line break in a value would start a header of its own. */
export const toHeaders = (headers: Readonly<Record<string, string>> = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      try {
        validateHeaderName(name)
        validateHeaderValue(name, value)
      } catch {
        throw new StepFailed(
          "request",
          `The header ${JSON.stringify(name)} holds a line break or another character that a header cannot.`
        )
      }
      return [name.toLowerCase(), value]
    })
  )

const pairsOf = (values: StepOf<"http">["query"] = {}) =>
  Object.entries(values).flatMap(([name, all]) => [all].flat().map((value): [string, string] => [name, value]))

const bodyOf = async (
  step: StepOf<"http">,
  setting: StepSetting
): Promise<{ type: string; body: Buffer } | undefined> => {
  if (step.json !== undefined) return { type: "application/json", body: Buffer.from(JSON.stringify(step.json)) }
  if (step.body !== undefined) return { type: "text/plain; charset=utf-8", body: Buffer.from(step.body) }
  if (step.form)
    return {
      type: "application/x-www-form-urlencoded",
      body: Buffer.from(String(new URLSearchParams(pairsOf(step.form))))
    }
  if (!step.multipart) return undefined
  const form = new FormData()
  for (const [field, part] of Object.entries(step.multipart)) {
    if (typeof part === "string") form.append(field, part)
    else {
      const { name, mimeType, buffer } = await loadFile(part.file, setting)
      form.append(field, new Blob([new Uint8Array(buffer)], { type: mimeType }), name)
    }
  }
  const encoded = new Response(form)
  return { type: encoded.headers.get("content-type") ?? "", body: Buffer.from(await encoded.arrayBuffer()) }
}

const firstRequest = async (step: StepOf<"http">, { setting, scope }: StepContext): Promise<Request> => {
  const { environment, test } = setting
  const url = resolveUrl(step.url, environment)
  const query = String(new URLSearchParams(pairsOf(step.query))).replaceAll("+", "%20")
  if (query) url.search = url.search ? `${url.search}&${query}` : query
  const content = await bodyOf(step, setting)
  const headers: Record<string, string> = {
    "user-agent": test.emulate?.userAgent ?? environment.emulate?.userAgent ?? "Vera",
    accept: "*/*",
    "accept-encoding": "gzip, deflate, br",
    ...(content && { "content-type": content.type }),
    ...toHeaders(step.headers)
  }
  // Only Vera knows the length of the body with its values filled in, and the boundary between its parts.
  delete headers["content-length"]
  if (content) headers["content-length"] = String(content.body.length)
  if (content && step.multipart) headers["content-type"] = content.type
  if (step.auth) {
    scope.variables.notePassword(step.auth.password)
    headers.authorization = `Basic ${Buffer.from(`${step.auth.username}:${step.auth.password}`).toString("base64")}`
  }
  return { method: step.method?.toUpperCase() ?? "GET", url: url.href, headers, body: content?.body }
}

/** The request that a browser would send next, as the Fetch standard has it. */
const redirected = (request: Request, { status, headers }: Exchange["response"]): Request | undefined => {
  if (![301, 302, 303, 307, 308].includes(status) || headers.location === undefined) return undefined
  const url = URL.parse(Buffer.from(headers.location, "latin1").toString(), request.url)
  if (!url || !/^https?:$/.test(url.protocol))
    throw new StepFailed("request", "The server redirected to something that is no HTTP URL.")
  const turnsToGet = status === 303 ? request.method !== "HEAD" : status < 303 && request.method === "POST"
  const isElsewhere = url.origin !== new URL(request.url).origin
  const isDropped = (name: string) =>
    name === "cookie" ||
    (turnsToGet && name.startsWith("content-")) ||
    (isElsewhere && /^(authorization|host)$/.test(name))
  const kept = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !isDropped(name)))
  return { ...request, url: url.href, headers: kept, ...(turnsToGet && { method: "GET", body: undefined }) }
}

/** Sends one request with the test's cookies, and keeps those that come back. */
const exchange = async (bare: Request, context: StepContext): Promise<Exchange> => {
  const { setting, cookies, wait, event } = context
  const url = new URL(bare.url)
  if (context.sendsSecret) {
    allowSecret(url.href, setting.environment)
    // A proxy is told where to go by this header.
    if (setting.proxy && bare.headers.host) allowSecret(`${url.protocol}//${bare.headers.host}`, setting.environment)
  }
  const held = await cookies.list()
  const cookie = held.length > 0 && (await (await import("./jar.ts")).cookieHeader(held, url))
  // A proxy is told where to go by a `host` header.
  const own = bare.headers.host ? {} : headersFor(originHeaders(setting.environment, setting.secrets), url)
  const request = { ...bare, headers: { ...own, ...(cookie && { cookie }), ...bare.headers } }
  const [startedAtMs, startMs] = [Date.now(), performance.now()]
  const failed = (why: string) =>
    new StepFailed("request", `${bare.method} ${url.origin}${url.pathname} failed: ${why}.`)
  const response = await wait
    .limit(send(request, setting.proxy, wait.signal), () => failed(`no whole response came ${wait.within}`))
    .catch((error) => {
      throw error instanceof StepFailed || error instanceof VeraError ? error : failed(reasonOf(error))
    })
  const done = { request, response, startedAtMs, durationMs: performance.now() - startMs }
  for (const header of response.headers["set-cookie"]?.split("\n") ?? []) {
    const parsed = await (await import("./jar.ts")).parseCookie(header, url)
    // A browser passes over a cookie that it will not take.
    if (parsed) await cookies.add(parsed).catch(() => {})
  }
  await setting.observer?.onExchange?.(done, event)
  return done
}

export const http = async (step: StepOf<"http">, context: StepContext): Promise<void> => {
  let request = await firstRequest(step, context)
  let durationMs = 0
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const { response, ...timing } = await exchange(request, context)
    durationMs += timing.durationMs
    const next = step.followRedirects === false ? undefined : redirected(request, response)
    if (!next) {
      const answer = new Readable({ ...response, url: request.url, durationMs: Math.round(durationMs) }, "the response")
      if (step.expect?.status !== undefined || response.status < 400) return answer.settle(step, context.scope)
      throw new StepFailed("request", `The server answered ${response.status}.`, {
        expected: "a status below 400",
        seen: answer.summary
      })
    }
    request = next
  }
  throw new StepFailed("request", `The server redirected more than ${maxRedirects} times.`)
}

export const setCookie = async (
  { name, value, url = "/" }: StepOf<"setCookie">,
  context: StepContext
): Promise<void> => {
  const { environment } = context.setting
  const { href, hostname, pathname, protocol } = resolveUrl(url, environment)
  if (context.sendsSecret) allowSecret(href, environment)
  if (/[;\p{Cc}]/u.test(name + value) || name.includes("="))
    throw new StepFailed("other", "A cookie cannot hold a semicolon or a line break, nor its name an equals sign.")
  const path = pathname.replace(/[^/]*$/, "")
  const rest = { expires: -1, httpOnly: false, secure: protocol === "https:", sameSite: "Lax" } as const
  await context.cookies.add({ name, value, domain: hostname, path, ...rest })
}
