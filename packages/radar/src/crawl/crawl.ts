import { VeraError } from "@vera/core"
import { type LostPage, leftOutReasons, type ScanJob, type ScanSummary } from "@vera/core/radar"
import type { Browsing } from "@vera/runner"
import { Bounds } from "./Bounds.ts"
import { explainMiss } from "./explainMiss.ts"
import { Frontier, type Stop } from "./Frontier.ts"
import { guardRequests } from "./guardRequests.ts"
import { Ledger } from "./Ledger.ts"
import { Omissions } from "./Omissions.ts"
import { readRobots } from "./readRobots.ts"
import { readSitemaps } from "./readSitemaps.ts"
import { Sentinel } from "./Sentinel.ts"
import { Tabs } from "./Tabs.ts"
import { type Keep, type Visit, Visitor } from "./Visitor.ts"

export interface CrawlOptions<A> {
  readonly keep: Keep<A>
  /** Gets each page that is new or has changed. None of them counts unless the crawl then resolves. */
  readonly onPage: (kept: A) => void
  readonly onProgress?: ((counts: Pick<ScanSummary, "pageCount" | "visitCount">) => void) | undefined
}

export type Crawled = ScanSummary & { readonly lost: ReadonlyArray<LostPage> }

/** Visits run side by side but count in the order in which they began, so an unchanged app is crawled the same way. */
const visitsUnderWay = 16
const failuresBeforeDoubt = 5
/** What tests ask for under these is data. */
const apiPath = /^\/(api|graphql|rest|rpc|v\d|assets|static|node_modules|src|_next|_nuxt|@[\w-]+)(\/|$)|\*|\{\{/

/** Reads every page of an app that it can reach. It rejects if the app was down or the login was lost. */
export const crawl = async <A>(job: ScanJob, browsing: Browsing, options: CrawlOptions<A>): Promise<Crawled> => {
  const { baseUrl, origins = [], testIdAttribute = "data-testid", radar: settings = {} } = job.environment
  const { home, role, redactor, signal, get } = browsing
  const browser = home.context().browser()
  if (!baseUrl || !browser)
    throw new VeraError({ code: "config_invalid", message: `A scan needs a "baseUrl". Add one to the environment.` })
  const base = new URL(baseUrl)
  const { origin } = base
  const ownOrigins = [origin, ...origins.map((it) => new URL(it).origin)]
  const endsAtMs = performance.now() + (settings.maxMinutes ?? 30) * 60_000

  const robots = await readRobots(get, origin, settings.robots !== false)
  const bounds = new Bounds(origin, settings, robots, redactor)
  const refusal = bounds.refusal(base)
  if (refusal)
    throw new VeraError({
      code: "scan_failed",
      message: `The scan cannot start: the base URL is among those that ${leftOutReasons[refusal]}. Check the environment's "radar".`
    })
  const omissions = new Omissions((address) => bounds.mask(address))
  const frontier = new Frontier(bounds, omissions, job, settings)
  const ledger = new Ledger(job.known, role, omissions, options.onPage)
  const sentinel = new Sentinel(role)
  const guard = await guardRequests(browser, bounds, ownOrigins)
  const isOwn = (url: URL) => ownOrigins.includes(url.origin) && !bounds.isExcluded(url)
  const testIdAttributes = testIdAttribute.split(",").map((it) => it.trim())
  const tabs = new Tabs(browsing, { origin, isOwn, endless: new Set(), testIdAttributes }, settings.tabs)
  const visitor = new Visitor(tabs, browsing, job.known, options.keep)
  let [visitCount, failures] = [0, 0]

  const checkApp = async () => sentinel.stop && sentinel.judge(sentinel.stop, await visitor.visit(sentinel.stop))

  const note = async (stop: Stop, visit: Visit<A>) => {
    signal.throwIfAborted()
    visitCount++
    if (!sentinel.stop) sentinel.judge(stop, visit)
    ledger.note(stop, visit)
    const wasUnavailable = visit.kind !== "page" && explainMiss(visit, stop.url).kind === "unavailable"
    frontier.settle(stop, visit.kind === "page" ? visit.digest : undefined, wasUnavailable)
    if (visit.kind === "page") frontier.follow(stop, visit.links, visit.records)
    if (visit.kind === "redirect") frontier.offer(visit.to, { wasMissed: stop.wasMissed })
    failures = visit.kind === "page" ? 0 : failures + 1
    if (failures > 0 && failures % failuresBeforeDoubt === 0) await checkApp()
    options.onProgress?.({ pageCount: ledger.pageCount, visitCount })
  }

  const drain = async (hrefs: ReadonlyArray<string>) => {
    for (const href of hrefs) frontier.offer(URL.parse(href, baseUrl)?.href ?? "")
    const underWay: Array<readonly [Stop, Promise<Visit<A>>]> = []
    for (;;) {
      while (underWay.length < visitsUnderWay && (!sentinel.stop || performance.now() < endsAtMs)) {
        const stop = frontier.next(underWay.length > 0)
        if (!stop) break
        const visit = visitor.visit(stop)
        // Its failure is met when its turn comes, unless the crawl has failed before.
        visit.catch(() => {})
        underWay.push([stop, visit])
      }
      const [stop, visit] = underWay.shift() ?? []
      if (!stop || !visit) return
      await note(stop, await visit)
    }
  }

  const close = () => void tabs.close()
  signal.addEventListener("abort", close)
  try {
    await drain([baseUrl])
    if (!sentinel.stop)
      throw new VeraError({
        code: "scan_failed",
        message: `The scan cannot start: ${origin} leads to no page that it may open.`
      })
    // Links come first, since only they tell which of the other URLs act.
    const listed = await readSitemaps(get, robots.sitemaps, base, (address) => omissions.add("failed", address))
    const asked = job.seeds.filter((it) => !apiPath.test(it.replace(/^https?:\/\/[^/]*/, "")))
    await drain([...(settings.urls ?? []), ...listed.splice(0), ...asked.toSorted()])
    await drain(job.known.map((it) => origin + it.url))
    for (const [address, pattern] of ledger.takeSpares()) frontier.promote(address, pattern)
    await drain([])
    await checkApp()
    const unread = frontier.close()
    const { lost, unreached } = ledger.close(frontier.linked)
    return {
      ...{ pageCount: ledger.pageCount, visitCount, unreached, leftOut: omissions.list() },
      unread: unread.map((it) => bounds.mask(it)),
      lost: lost.map((it) => ({ ...it, detail: bounds.mask(it.detail) })),
      blocked: [...guard.blocked].sort()
    }
  } finally {
    signal.removeEventListener("abort", close)
    await tabs.close()
    await guard.stop()
  }
}
