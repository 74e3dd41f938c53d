import { isLoopback } from "@vera/core/plain"
import { getDomain } from "tldts"
import { type Exchange, headerOf } from "./Exchange.ts"

const assetType = /^(image|font|audio|video)\/|javascript|ecmascript|text\/css|font|wasm|manifest/i
const assetPath = /\.(m?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)$/i
const telemetryPath = /^\/(cdn-cgi\/|_vercel\/(insights|speed)|@vite\/|__webpack_hmr|_next\/webpack-hmr|g\/collect$)/

/** Why an entry is no part of what the user did, judged by itself. */
export const whyNoise = (exchange: Exchange): string | undefined => {
  const { method, url, status, mimeType, resourceType } = exchange
  if (status === 101 || /^wss?:/.test(url.protocol)) return "a WebSocket, which cannot be replayed"
  if (!/^https?:/.test(url.protocol)) return "not an HTTP request"
  if (/event-stream/.test(mimeType)) return "an event stream, which cannot be replayed"
  if (method === "CONNECT") return "a proxy's tunnel"
  if (method === "OPTIONS" && headerOf(exchange, "access-control-request-method")) return "a CORS preflight"
  if (/^(ping|csp_report)$/.test(resourceType) || telemetryPath.test(url.pathname)) return "telemetry"
  const isAsset =
    /^(image|font|stylesheet|script|media|manifest)$/.test(resourceType) ||
    assetType.test(mimeType) ||
    assetPath.test(url.pathname)
  if (method === "GET" && isAsset) return "an asset"
  return status !== undefined && !(status >= 100) ? "it got no response when it was recorded" : undefined
}

const siteOf = ({ url: { hostname } }: Exchange) =>
  isLoopback(hostname) ? "localhost" : (getDomain(hostname, { allowPrivateDomains: true }) ?? hostname)

const isRedirect = ({ status = 0 }: Exchange) => status >= 300 && status < 400 && status !== 304

/**
 * Tells the app's requests from those of third parties. The app is the sites that pages opened on, or without pages
 * the site that was asked most, and any that was sent an `Authorization` header.
 */
export const firstParty = (exchanges: ReadonlyArray<Exchange>): ((exchange: Exchange) => boolean) => {
  const sites = new Set<string>()
  const counts = new Map<string, number>()
  const opened = new Set<string>()
  for (const exchange of exchanges) {
    const site = siteOf(exchange)
    counts.set(site, (counts.get(site) ?? 0) + 1)
    const destination = headerOf(exchange, "sec-fetch-dest")
    const isFirst = !opened.has(exchange.page) && (/html/.test(exchange.mimeType) || isRedirect(exchange))
    if (destination === "document" || (isFirst && !destination)) sites.add(site)
    if (!isRedirect(exchange)) opened.add(exchange.page)
  }
  const [busiest] = [...counts].filter(([site]) => !trackers.test(site)).sort((a, b) => b[1] - a[1])
  if (sites.size === 0 && busiest) sites.add(busiest[0])
  for (const it of exchanges) if (headerOf(it, "authorization") && !trackers.test(siteOf(it))) sites.add(siteOf(it))
  return (exchange) => sites.has(siteOf(exchange))
}

const trackers =
  /analytics|doubleclick|googletag|googlesyndication|facebook|segment\.|sentry|hotjar|mixpanel|amplitude|datadog|nr-data|clarity\.ms|intercom|posthog|launchdarkly/
