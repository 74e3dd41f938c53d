import { setTimeout as sleep } from "node:timers/promises"
import type { Pattern, StepOf } from "@vera/core/steps"
import type { Request, Route } from "playwright-core"
import { toHeaders } from "../http/httpStep.ts"
import { Readable } from "../http/Readable.ts"
import { maxBytes, maxSize } from "../loadFile.ts"
import { absoluteUrls, urlTest } from "../match/urlMatching.ts"
import { frameUrl, refusal } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import type { RequestTest } from "./Traffic.ts"

const requestTest = (
  step: { url?: Pattern | undefined; method?: string | undefined },
  { setting }: StepContext
): RequestTest => {
  const fitsUrl = step.url === undefined ? () => true : urlTest(step.url, setting.environment.baseUrl)
  return (request) =>
    (step.method === undefined || step.method.toUpperCase() === request.method()) && fitsUrl(request.url())
}

/** The document that will read a response. */
const readerOf = (request: Request) =>
  request.isNavigationRequest() ? request.url() : (request.serviceWorker()?.url() ?? frameUrl(request.frame()))

export const stub = async (step: StepOf<"stub">, context: StepContext): Promise<void> => {
  const { tabs, sendsSecret, setting } = context
  const fits = requestTest(step, context)
  const headers = toHeaders(step.headers)
  const ended = new AbortController()
  let left = step.times ?? Number.POSITIVE_INFINITY
  const answer = async (route: Route) => {
    if (left === 0 || !fits(route.request())) return route.fallback()
    left--
    const refused = sendsSecret ? refusal(readerOf(route.request()), setting.environment) : undefined
    tabs.fault ??= refused
    if (step.delayMs) await sleep(step.delayMs, undefined, { signal: ended.signal })
    if (step.abort || refused) return route.abort()
    if (step.json === undefined) return route.fulfill({ status: step.status, headers, body: step.body ?? "" })
    return route.fulfill({
      status: step.status,
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(step.json)
    })
  }
  // A request that is still held when the test ends must not reach the app after all.
  const handler = (route: Route) => answer(route).catch(() => route.abort().catch(() => {}))
  const everything = () => true
  if (step.as !== undefined) tabs.traffic.name(step.as, fits, step.abort)
  await tabs.context.route(everything, handler)
  tabs.teardown.add(() => {
    ended.abort()
    return tabs.context.unroute(everything, handler)
  })
}

export const watchRequest = (step: StepOf<"watchRequest">, context: StepContext): void =>
  context.tabs.traffic.name(step.as, requestTest(step, context))

export const awaitRequest = async (step: StepOf<"awaitRequest">, context: StepContext): Promise<void> => {
  const { tabs, wait, scope, setting } = context
  const request = await wait
    .until(tabs.traffic.seek(step.name, requestTest(step, context)), "The page sent no such request")
    .catch((error) => {
      throw error instanceof StepFailed
        ? new StepFailed("request", error.message, { seen: tabs.traffic.recent.join(", ") || "no requests" })
        : error
    })
  const url = request.url()
  const late = () => new StepFailed("request", `The request got no whole response ${wait.within}.`)
  const response = await wait.limit(request.response(), late)
  const sent = async () => {
    const message = { url, method: request.method(), body: request.postDataBuffer() ?? undefined }
    return new Readable({ ...message, headers: await request.allHeaders() }, "the request")
  }
  if (step.request) {
    const checks = {
      ...step.request,
      url: step.request.url && absoluteUrls(step.request.url, setting.environment.baseUrl)
    }
    ;(await sent()).check(checks)
  }
  if (!step.expect && !step.store && (response || tabs.traffic.isAborted(step.name))) return
  if (!response)
    throw new StepFailed("request", `The request failed: ${request.failure()?.errorText ?? "it got no response"}.`)
  const { text, json, durationMs } = step.expect ?? {}
  const paths = Object.values(step.store ?? {})
  const needsBody =
    [text, json, durationMs].some((check) => check !== undefined) ||
    paths.some((path) => /^(text|json|dur|body|\$)/.test(path))
  const body = needsBody ? await wait.limit(response.body(), late) : undefined
  if (body && body.length > maxBytes) throw new StepFailed("request", `The response is larger than ${maxSize}.`)
  const { responseStart, responseEnd } = request.timing()
  const facts = { url, status: response.status(), durationMs: Math.round(Math.max(0, responseStart, responseEnd)) }
  const message = { ...facts, headers: await response.allHeaders(), body, request: await sent() }
  new Readable(message, "the response").settle(step, scope)
}
