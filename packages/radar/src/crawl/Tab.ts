import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises"
import { within } from "@vera/runner"
import type { CDPSession, Page } from "playwright-core"
import { structureDigest } from "../page/elementKey.ts"
import { pathOf, patternOf } from "../page/patternOf.ts"
import { type PageReading, readPage } from "../page/readPage.ts"
import { toStructure } from "../page/toStructure.ts"
import { Traffic, type TrafficSetting } from "./Traffic.ts"
import { watchSettling } from "./watchSettling.ts"

export type Sight = Omit<PageReading, "root"> &
  ReturnType<typeof toStructure> &
  Pick<Traffic, "faults" | "wasDenied"> & { readonly kind: "page"; readonly digest: string }

/** Why a URL gave no page. */
export type Miss =
  | { readonly kind: "redirect"; readonly to: string }
  | { readonly kind: "status"; readonly status: number }
  | { readonly kind: "failed"; readonly detail: string }
  | { readonly kind: "not-a-page" }

export interface TabSetting extends TrafficSetting {
  readonly origin: string
  readonly testIdAttributes: ReadonlyArray<string>
}

const probe = `window[Symbol.for("vera.radar")]`
const [visitLimitMs, restlessMs] = [45_000, 15_000]
/** A page that polls sets a new timer each time. */
const [mostHurries, quietAfterHurriesMs] = [4, 100]

/** Shows one page after another, and reads each as soon as it has come to rest. */
export class Tab {
  readonly page: Page
  readonly session: CDPSession
  /** How many URLs it has shown. */
  uses = 0
  /** It may be hung, and must be replaced. */
  isSpent = false
  /** The digest of the page that it shows. */
  shown: string | undefined
  private readonly traffic: Traffic
  private readonly setting: TabSetting

  private constructor(page: Page, session: CDPSession, setting: TabSetting) {
    this.page = page
    this.session = session
    this.setting = setting
    this.traffic = new Traffic(page, setting)
    page.on("popup", (popup) => void popup.close().catch(() => {}))
    page.on("download", (download) => void download.cancel().catch(() => {}))
  }

  static async open(page: Page, setting: TabSetting): Promise<Tab> {
    const read = `() => JSON.stringify((${readPage})(${JSON.stringify(setting.testIdAttributes)}))`
    await page.addInitScript(`if (window === top) ${probe} = { ...(${watchSettling})(), read: ${read} }`)
    return new Tab(page, await page.context().newCDPSession(page), setting)
  }

  /** Undefined if the document went away meanwhile. */
  private async ask(expression: string): Promise<unknown> {
    const asked = this.session.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })
    return (await asked.catch(() => undefined))?.result.value
  }

  private async inTime<A>(work: Promise<A>): Promise<A | Miss> {
    const result = await within(visitLimitMs, work).catch(() => undefined)
    this.isSpent ||= result === undefined
    return result ?? { kind: "failed", detail: "does not finish loading" }
  }

  private async read(quietMs: number): Promise<PageReading | undefined> {
    const { traffic } = this
    const endsAtMs = performance.now() + restlessMs
    for (let [hurries, hurry] = [0, ""]; !this.isSpent && !this.page.isClosed(); ) {
      if (!hurry) await traffic.idle()
      const { turns } = traffic
      const [isLate, mayHurry] = [performance.now() > endsAtMs, hurries < mostHurries]
      const settle = `${hurry}${probe}.settle(${mayHurry ? quietMs : Math.max(quietMs, quietAfterHurriesMs)})`
      const text = await this.ask(`${settle}.then(() => ${mayHurry} && ${probe}.isWaiting() ? "" : ${probe}.read())`)
      await nextTurn()
      const isAtRest = isLate || traffic.turns === turns
      if (typeof text === "string" && text !== "" && isAtRest) return JSON.parse(text)
      if (text === undefined && isLate) return undefined
      if (text === undefined) await pause(20)
      hurry = text === "" && isAtRest ? `${probe}.hurry(), ` : ""
      if (hurry) hurries++
    }
    return undefined
  }

  private async see(url: URL, quietMs: number): Promise<Sight | Miss> {
    const { traffic, setting } = this
    const reading = await this.read(quietMs)
    if (traffic.barred) return { kind: "redirect", to: traffic.barred }
    if (!reading) return { kind: "failed", detail: "cannot be read" }
    const at = new URL(reading.url)
    if (!at.protocol.startsWith("http")) return { kind: "failed", detail: "leads to a page that does not load" }
    if (at.origin !== url.origin || pathOf(patternOf(at)) !== pathOf(patternOf(url)))
      return { kind: "redirect", to: reading.url }
    if (!reading.isHtml) return { kind: "not-a-page" }
    const { root, ...rest } = reading
    const structure = toStructure(root, setting.origin)
    this.shown = structureDigest(structure.elements)
    const { faults, wasDenied } = traffic
    return { kind: "page", ...rest, ...structure, digest: this.shown, faults, wasDenied }
  }

  private async navigate(url: URL, quietMs: number): Promise<Sight | Miss> {
    const { session, traffic } = this
    // To another fragment of the same document, a browser would not load anything.
    if (url.hash) await session.send("Page.navigate", { url: "about:blank" })
    traffic.begin()
    const { errorText, isDownload } = await session.send("Page.navigate", { url: url.href })
    await traffic.idle()
    if (isDownload || traffic.status === 204) return { kind: "not-a-page" }
    if (traffic.status >= 400) return { kind: "status", status: traffic.status }
    if (!errorText) return this.see(url, quietMs)
    if (/INVALID_AUTH/.test(errorText)) return { kind: "status", status: 401 }
    if (!/ABORTED/.test(errorText)) return { kind: "failed", detail: `fails with ${errorText}` }
    await pause(50)
    return traffic.barred && traffic.barred !== url.href
      ? { kind: "redirect", to: traffic.barred }
      : { kind: "not-a-page" }
  }

  /** Loads a URL as a new document. */
  load(url: URL, quietMs: number): Promise<Sight | Miss> {
    this.uses++
    this.shown = undefined
    return this.inTime(this.navigate(url, quietMs))
  }

  /** Reads the page that it shows once more. */
  look(url: URL, quietMs: number): Promise<Sight | Miss> {
    return this.inTime(this.see(url, quietMs))
  }

  /** Has the app that it shows go to a URL by its own router, if it has one, which spares it starting again. */
  route(url: URL): Promise<Sight | Miss> {
    this.uses++
    this.traffic.begin()
    const routing = this.ask(`${probe}.route(${JSON.stringify(url.href)})`)
    return this.inTime(routing.then((status) => (status === 200 ? this.see(url, 0) : { kind: "not-a-page" as const })))
  }
}
