import { setTimeout as pause } from "node:timers/promises"
import type { KnownPage, ScannedPage } from "@vera/core/radar"
import { type Browsing, learnText } from "@vera/runner"
import { mapHandles, structureDigest } from "../page/elementKey.ts"
import { mergeLoads } from "../page/mergeLoads.ts"
import { addressOf } from "../page/patternOf.ts"
import type { Stop } from "./Frontier.ts"
import type { Miss, Sight, Tab } from "./Tab.ts"
import type { Tabs } from "./Tabs.ts"

/** A tab, while it still shows a page that was read. */
export interface Shown {
  readonly tab: Pick<Tab, "page" | "session">
  readonly height: number
  readonly secrets: Browsing["redactor"]
  readonly browsing: Browsing
}

/** Makes what is kept of a page that is new or has changed. */
export type Keep<A> = (page: ScannedPage, shown: Shown) => Promise<A>

export type Visit<A> = Miss | (Sight & { readonly kept?: { readonly value: A } })

const [newQuietMs, doubtQuietMs, retryPauseMs] = [50, 400, 500]
const longestText = 80
/** An app's router may say so with the status 200. */
const notFound =
  /^\W*((oops|sorry|error)\W*)*(404\W*$|(404\W*)?((\w+ ){0,2}(was )?not found|.{0,40}\b(page|there) (does ?n.t|does not|could ?n.t|could not|cannot|can.t) (exist|be found))\W*$)/i

const isPassing = (seen: Sight | Miss) =>
  seen.kind === "failed" || (seen.kind === "status" && (seen.status >= 500 || seen.status === 429))

/** An app may put a cookie that it has just set in the query of its links. */
const withoutSecrets = ({ href }: URL, secrets: Shown["secrets"]) => {
  const url = new URL(href)
  for (const [name, value] of [...url.searchParams]) if (secrets.isIn(value)) url.searchParams.delete(name)
  return secrets.mask(addressOf(url))
}

/** Opens URLs, and takes no difference from the baseline for real before it has seen it twice. */
export class Visitor<A> {
  private readonly tabs: Tabs
  private readonly browsing: Browsing
  private readonly keep: Keep<A>
  private readonly knownFaults: ReadonlySet<string>
  /** Falls each time that the app's router did not lead to the page. */
  private trustInRouter = 3

  constructor(tabs: Tabs, browsing: Browsing, known: ReadonlyArray<KnownPage>, keep: Keep<A>) {
    this.tabs = tabs
    this.browsing = browsing
    this.keep = keep
    this.knownFaults = new Set(known.flatMap((it) => it.faults ?? []))
  }

  /** The router's word counts only if it led from another structure to exactly the baseline's. */
  private async route(tab: Tab, url: URL, { digest }: KnownPage) {
    if (this.trustInRouter <= 0 || tab.shown === undefined || tab.shown === digest) return undefined
    const seen = await tab.route(url)
    const isSame = seen.kind === "page" && seen.digest === digest
    this.trustInRouter = Math.min(this.trustInRouter + (isSame ? 1 : -1), 10)
    return isSame ? seen : undefined
  }

  private async confirm(tab: Tab, url: URL, { digest }: KnownPage): Promise<Sight | Miss> {
    const first = await tab.look(url, doubtQuietMs)
    if (first.kind !== "page" || first.digest === digest) return first
    const second = await tab.load(url, doubtQuietMs)
    if (second.kind !== "page" || second.digest === digest) return second
    const [request, how] = [...second.faults].find(([it]) => !this.knownFaults.has(it)) ?? []
    if (request) return { kind: "failed", detail: `asks for ${request}, which ${how}` }
    if (second.wasDenied) return { kind: "status", status: 401 }
    const elements = mergeLoads(first.elements, second.elements)
    return { ...second, elements, digest: structureDigest(elements) }
  }

  private async toKept(tab: Tab, { url, pattern, isRecord, wasMissed }: Stop, sight: Sight) {
    const { browsing } = this
    const secrets = await browsing.secretsOf(tab)
    learnText(secrets, [sight.title, ...sight.elements.flatMap((it) => it.text ?? [])].join("\n"))
    const mask = (text: string | undefined) => text && secrets.mask(text)
    const cut = (text = "") => (text.length > longestText ? `${text.slice(0, longestText - 1)}…` : text)
    const page: ScannedPage = {
      version: 1,
      pattern,
      url: withoutSecrets(url, secrets),
      digest: sight.digest,
      title: cut(mask(sight.title)),
      ...(sight.faults.size > 0 && { faults: [...sight.faults.keys()].map((it) => secrets.mask(it)) }),
      ...(isRecord && { isRecord }),
      ...(wasMissed && { wasMissed }),
      elements: sight.elements.map((it) => ({
        ...mapHandles(it, (value) => secrets.mask(value)),
        href: mask(it.href),
        text: cut(mask(it.text)) || undefined
      })),
      emptyLists: sight.emptyLists
    }
    return { value: await this.keep(page, { tab, height: sight.height, secrets, browsing }) }
  }

  private async open(tab: Tab, stop: Stop): Promise<Visit<A>> {
    const { url, known, isExample } = stop
    const routed = known && isExample && (await this.route(tab, url, known))
    let seen = routed || (await tab.load(url, isExample && !known ? newQuietMs : 0))
    const isKnown = () => seen.kind === "page" && seen.digest === known?.digest
    if (seen.kind === "page" && known && isExample && !isKnown()) seen = await this.confirm(tab, url, known)
    if (seen.kind !== "page") return seen
    if (!isKnown() && [seen.title, seen.headline].some((it) => notFound.test(it)))
      return { kind: "status", status: 404 }
    const isNews = isExample && !(isKnown() && known?.url === addressOf(url))
    return isNews ? { ...seen, kept: await this.toKept(tab, stop, seen) } : seen
  }

  /** What may be a passing failure is tried once more. */
  async visit(stop: Stop): Promise<Visit<A>> {
    const first = await this.tabs.use((tab) => this.open(tab, stop))
    if (!isPassing(first)) return first
    await pause(retryPauseMs)
    return this.tabs.use((tab) => this.open(tab, stop))
  }
}
