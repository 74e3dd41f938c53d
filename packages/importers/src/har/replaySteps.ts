import { mentionsPassword } from "@vera/core/plain"
import { escapeTemplate, type Step } from "@vera/core/steps"
import { isJsonType, withContentType } from "../request/requestBody.ts"
import { text, unlessEmpty } from "../source/loose.ts"
import { Chain, type Kept } from "./Chain.ts"
import { type Exchange, headerOf } from "./Exchange.ts"
import { recordedBody } from "./recordedBody.ts"

/** What the browser or a tracer added, which a replay must not repeat. */
const incidental =
  /^(:|sec-|proxy-|x-(b3|datadog|newrelic)-|if-(none-match|modified-since|range)$|(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|accept-charset|user-agent|cookie|referer|origin|cache-control|pragma|priority|dnt|te|upgrade-insecure-requests|traceparent|tracestate|sentry-trace|baggage|newrelic|postman-token|range)$)/i
const trackingCookie =
  /^(_g(a|id|at|cl)|__ut|_fb|_hj|_pk_|ajs_|amp_|mp_|ph_|_cl[cs]k|__cf|intercom-|__stripe|s_(cc|sq))/i

export const describeRequest = ({ method, url }: Exchange): string =>
  `${method} ${url.host ? url.origin + url.pathname.slice(0, 120) : url.protocol}`

/** The steps that send these requests again, in order, each with what the responses before it gave. */
export const replaySteps = (exchanges: ReadonlyArray<Exchange>, baseUrl: string): Array<Step> => {
  const chain = new Chain()
  const known = new Set<string>()
  // A recording that signs in gets its own session, and needs none from before.
  const signsIn = exchanges.some((it) => it.setCookies.length > 0 && mentionsPassword(text(it.postData).slice(0, 2000)))
  const issued = new Set(signsIn ? exchanges.flatMap((it) => it.setCookies) : [])

  const replays = exchanges.map((exchange): (() => Array<Step>) => {
    const { source, method, url, status, mimeType } = exchange
    const cookies = exchange.headers
      .filter(([name]) => /^cookie$/i.test(name))
      .flatMap(([, value]) => Array.from(value.matchAll(/([^\s;=]+)=([^;]*)/g)))
      .flatMap(([, name = "", value = ""]): Array<Step> => {
        const key = `${url.hostname} ${name}`
        if (known.has(name) || known.has(key) || issued.has(name) || trackingCookie.test(name)) return []
        known.add(key)
        const where = url.origin === baseUrl ? undefined : url.origin
        return [{ action: "setCookie", name: escapeTemplate(name), value: chain.text(value, name), url: where }]
      })
    const contentType = headerOf(exchange, "content-type") || text(exchange.postData.mimeType)
    const wasSent = !/^(GET|HEAD)$/.test(method) && Number(headerOf(exchange, "content-length")) > 0
    const body = recordedBody(exchange.postData, contentType, wasSent, chain)
    if (typeof body === "string")
      return () => [...cookies, { action: "unconverted", source, reason: `${describeRequest(exchange)}: ${body}` }]

    const headers = exchange.headers.flatMap(([name, value]): Array<readonly [string, string]> => {
      // Servers check these two against forged requests.
      if (/^(origin|referer)$/i.test(name) && method !== "GET" && URL.parse(value)?.origin === baseUrl)
        return [[name, `{{baseUrl}}${/^origin$/i.test(name) ? "" : new URL(value).pathname}`]]
      return !name || incidental.test(name) || value === "*/*" ? [] : [[name, chain.text(value, name)]]
    })
    const request = {
      action: "http",
      method: method === "GET" ? undefined : method,
      url: chain.url(url),
      headers: unlessEmpty(withContentType(headers, body, contentType)),
      ...body,
      // Each redirect is an entry of its own.
      followRedirects: status !== undefined && status >= 300 && status < 400 && status !== 304 ? false : undefined,
      expect: unlessEmpty({
        status: status === 304 || status === 206 ? 200 : status,
        headers: isJsonType(mimeType) && status !== 204 ? { "content-type": { contains: "json" } } : undefined
      })
    } as const
    const kept: Kept = { store: {}, after: [] }
    chain.offer(exchange.offers, kept)
    for (const name of exchange.setCookies) known.add(name)
    return () => [...cookies, { ...request, store: unlessEmpty(kept.store) }, ...kept.after]
  })
  return replays.flatMap((replay) => replay())
}
