import type { Browser } from "playwright-core"
import { patternOf } from "../page/patternOf.ts"
import type { Bounds } from "./Bounds.ts"
import { onlyReads } from "./onlyReads.ts"

const guarded = ["Document", "XHR", "Fetch", "Ping", "Other"] as const
const mostNamed = 50

/**
 * Holds back each request that may change something, and each document from outside `origins`. It works on the whole
 * browser, so it reaches workers, pop-ups and redirects, and unlike Playwright's routes it leaves the cache on.
 */
export const guardRequests = async (browser: Browser, bounds: Bounds, origins: ReadonlyArray<string>) => {
  const blocked = new Set<string>()
  const session = await browser.newBrowserCDPSession()
  session.on("Fetch.requestPaused", ({ requestId, request, resourceType }) => {
    const url = new URL(request.url)
    const isAstray = resourceType === "Document" && (!origins.includes(url.origin) || bounds.isExcluded(url))
    const mayGo = !isAstray && (bounds.isAllowed(url) || onlyReads(request))
    if (!mayGo && !isAstray && blocked.size < mostNamed)
      blocked.add(bounds.mask(`${request.method} ${url.origin === bounds.origin ? "" : url.origin}${patternOf(url)}`))
    // An aborted navigation leaves the page as it was.
    const answer = mayGo
      ? session.send("Fetch.continueRequest", { requestId })
      : session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" })
    answer.catch(() => {})
  })
  await session.send("Fetch.enable", { patterns: guarded.map((resourceType) => ({ resourceType })) })
  return { blocked, stop: () => session.detach().catch(() => {}) }
}
