import { setTimeout as pause } from "node:timers/promises"
import type { Page, Request } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"

/** What a page shows, as short facts: `at:<url>`, `status:401`, `denied:<path>`, `password` and `text:<line>`. */
export type Signs = ReadonlyArray<string>

const quietMs = 300
const patienceMs = 5_000
const pollMs = 25

const readSigns = (): Signs => {
  const roots: Array<Document | ShadowRoot> = [document]
  for (const root of roots) for (const it of root.querySelectorAll("*")) if (it.shadowRoot) roots.push(it.shadowRoot)
  const shown = (selector: string) =>
    roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)]).filter((it) => it.offsetWidth > 0)
  // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
  const lines = shown("body, :host > *").flatMap((it) => it.innerText.split(/[\n\t]/))
  const statuses = performance.getEntries().flatMap((it) => {
    const status = it instanceof PerformanceResourceTiming ? it.responseStatus : 0
    if (it.entryType === "navigation") return status >= 400 ? `status:${status}` : []
    return status === 401 ? `denied:${new URL(it.name).pathname}` : []
  })
  return [
    `at:${location.origin}${location.pathname}${/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? ""}`,
    ...statuses,
    ...(shown("input[type=password]").length > 0 ? ["password"] : []),
    // Counts and dates change while the session stays good.
    ...lines
      .flatMap((line) => (line.trim() ? `text:${line.trim().replace(/\d+/g, "0").slice(0, 80)}` : []))
      .slice(0, 300)
  ]
}

/**
 * Does something to a page, then reads its signs once its requests have ended and it has stopped changing, since an
 * app may find out only after loading that nobody is logged in. `isConclusive` can cut the wait short.
 */
export const lookAt = async (
  page: Page,
  act: () => Promise<unknown>,
  isConclusive: (signs: Signs) => boolean = () => false
): Promise<Signs> => {
  const underWay = new Set<Request>()
  let changedAtMs = Date.now()
  const begin = (request: Request) =>
    /^(document|script|xhr|fetch)$/.test(request.resourceType()) && underWay.add(request)
  const end = (request: Request) => {
    if (underWay.delete(request)) changedAtMs = Date.now()
  }
  page.on("request", begin).on("requestfinished", end).on("requestfailed", end)
  try {
    await act()
    let signs: Signs = []
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline && !page.isClosed(); await pause(pollMs)) {
      const now = await atBest(patienceMs, page.evaluate(readSigns))
      if (!now || `${now}` !== `${signs}`) changedAtMs = Date.now()
      signs = now ?? signs
      if (underWay.size === 0 && Date.now() - changedAtMs >= (isConclusive(signs) ? pollMs : quietMs)) break
    }
    return [...new Set(signs)]
  } finally {
    page.off("request", begin).off("requestfinished", end).off("requestfailed", end)
  }
}
