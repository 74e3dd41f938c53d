import type { RadarSettings } from "@vera/core"
import type { KnownPage, ScanJob } from "@vera/core/radar"
import { addressOf, familyOf, isNested, parentOf, patternOf } from "../page/patternOf.ts"
import type { Link } from "../page/readPage.ts"
import { Backlog } from "./Backlog.ts"
import type { Bounds } from "./Bounds.ts"
import { isDestructiveText } from "./isDestructive.ts"
import type { Omissions } from "./Omissions.ts"

/** A URL to open. */
export interface Stop {
  readonly url: URL
  readonly pattern: string
  readonly known: KnownPage | undefined
  /** It stands for its pattern. Other URLs of the pattern are opened for their links. */
  readonly isExample: boolean
  readonly isRecord: boolean
  /** It is of the backlog, or only such a page has led to it. */
  readonly wasMissed: boolean
}

type Source = Partial<Pick<Stop, "isRecord" | "wasMissed">>

/** The URLs of one pattern. */
interface Samples {
  /** How many more may be opened. */
  left: number
  waiting: Array<string>
  /** How many more were seen than wait. */
  beyond: number
}

const [mostSeen, mostWaiting] = [300_000, 100]
/** How many siblings with one structure are read before the rest are taken for more of the same. */
const [alikeRecords, alikePages] = [10, 200]
/** A folder gets this many turns before other folders have had theirs. */
const turnsPerRound = 25

const hasEnough = (mostAlike: ReadonlyMap<string, number>, pattern: string, isRecord: boolean, least = 0) =>
  isNested(pattern) && (mostAlike.get(parentOf(pattern)) ?? 0) >= Math.max(least, isRecord ? alikeRecords : alikePages)

/** What is still to be opened. Its decisions follow only from what it was told, and in which order. */
export class Frontier {
  /** The patterns of the baseline that a link has led to. */
  readonly linked = new Set<string>()
  private readonly bounds: Bounds
  private readonly omissions: Omissions
  private readonly backlog: Backlog
  private readonly known: ReadonlyMap<string, KnownPage>
  private readonly maxPages: number
  private readonly perPattern: number
  private readonly seen = new Set<string>()
  /** Those that only a link which acts has led to so far. */
  private readonly suspects = new Set<string>()
  private readonly samples = new Map<string, Samples>()
  private readonly rounds: Array<Array<Omit<Stop, "url"> & { readonly address: string }>> = []
  private readonly turns = new Map<string, number>()
  private readonly alike = new Map<string, number>()
  private readonly mostAlike = new Map<string, number>()
  /** As the baseline has it. */
  private readonly mostKnownAlike: ReadonlyMap<string, number>
  /** The baseline's pages, and the new ones that were read or are being opened. */
  private pages: number
  private visitsLeft: number

  constructor(bounds: Bounds, omissions: Omissions, job: Pick<ScanJob, "known" | "unread">, settings: RadarSettings) {
    const { known } = job
    this.backlog = new Backlog(job)
    this.bounds = bounds
    this.omissions = omissions
    this.known = new Map(known.map((it) => [it.pattern, it]))
    this.maxPages = settings.maxPages ?? 1000
    this.perPattern = settings.samples ?? 3
    this.pages = known.length
    this.visitsLeft = this.maxPages * (this.perPattern + 2)
    for (const page of known) this.countAlike(page)
    this.mostKnownAlike = new Map(this.mostAlike)
  }

  private countAlike({ pattern, digest }: Pick<KnownPage, "pattern" | "digest">) {
    const parent = parentOf(pattern)
    const count = (this.alike.get(familyOf({ pattern, digest })) ?? 0) + 1
    this.alike.set(familyOf({ pattern, digest }), count)
    this.mostAlike.set(parent, Math.max(count, this.mostAlike.get(parent) ?? 0))
  }

  /** Why a page that the baseline lacks is not opened, if it is not. */
  private surplus(pattern: string, isRecord: boolean) {
    if (hasEnough(this.mostAlike, pattern, isRecord, this.perPattern)) return "sampled"
    return this.pages >= this.maxPages ? "page-limit" : undefined
  }

  private enqueue(address: string, pattern: string, isExample: boolean, { isRecord = false, ...source }: Source = {}) {
    const known = this.known.get(pattern)
    // All that the baseline's own example links to was met when it was read.
    const wasMissed =
      !(known && isExample) &&
      (source.wasMissed || this.backlog.has(pattern) || (!known && hasEnough(this.mostKnownAlike, pattern, isRecord)))
    const turn = this.turns.get(parentOf(pattern)) ?? 0
    this.turns.set(parentOf(pattern), turn + 1)
    const round = Math.floor(turn / turnsPerRound)
    this.rounds[round] ??= []
    this.rounds[round].push({ address, pattern, known, isExample, isRecord, wasMissed })
  }

  /** Answers whether it led to a pattern that nothing had led to. */
  offer(href: string, { isRecord = false, wasMissed = false }: Source = {}): boolean {
    const url = URL.parse(href)
    if (url?.origin !== this.bounds.origin) return false
    const address = addressOf(url)
    if (this.seen.has(address) || this.suspects.has(address)) return false
    const refusal = this.seen.size < mostSeen ? this.bounds.refusal(url) : "endless"
    if (this.seen.size < mostSeen) this.seen.add(address)
    if (refusal) this.omissions.add(refusal, address)
    if (refusal) return false

    const pattern = patternOf(url)
    const samples = this.samples.get(pattern)
    if (samples) {
      if (samples.left > 0) {
        samples.left--
        this.enqueue(address, pattern, false, { wasMissed })
      } else if (samples.waiting.length < mostWaiting) samples.waiting.push(address)
      else samples.beyond++
      return false
    }
    this.samples.set(pattern, { left: this.perPattern - 1, waiting: [], beyond: 0 })
    // The baseline's own example is the one to compare, for as long as it lasts.
    const pinned = URL.parse(this.bounds.origin + (this.known.get(pattern)?.url ?? address))
    const example = pinned?.origin === url.origin && !this.bounds.refusal(pinned) ? addressOf(pinned) : address
    this.seen.add(example)
    this.enqueue(example, pattern, true, { isRecord, wasMissed })
    if (example !== address) this.enqueue(address, pattern, false, { wasMissed })
    return this.known.has(pattern) || !this.surplus(pattern, isRecord)
  }

  /** Takes the links of a page. A pattern whose URLs keep leading to new pages, as a list's pages do, gets more turns. */
  follow({ pattern, wasMissed }: Stop, links: ReadonlyArray<Link>, records: ReadonlySet<string>): void {
    let hasLedOn = false
    const harmless: Array<Link & { readonly url: URL }> = []
    // Those that act are noted first, or the icon before "Log out" would lead there.
    for (const link of links) {
      const url = URL.parse(link.href)
      if (url?.origin !== this.bounds.origin || this.seen.has(addressOf(url))) continue
      if (this.bounds.isAllowed(url) || !(link.acts || isDestructiveText(link.label))) harmless.push({ ...link, url })
      else if (this.suspects.size < mostSeen) this.suspects.add(addressOf(url))
    }
    for (const { href, label, url } of harmless.sort((a, b) => +a.href.includes("?") - +b.href.includes("?"))) {
      // "Cancel" may lead to an ordinary page, which another link then names.
      if (label !== "") this.suspects.delete(addressOf(url))
      if (this.offer(href, { isRecord: records.has(href), wasMissed })) hasLedOn = true
      if (this.known.has(patternOf(url))) this.linked.add(patternOf(url))
    }
    const samples = hasLedOn ? this.samples.get(pattern) : undefined
    const waiting = samples?.waiting.shift()
    if (waiting) this.enqueue(waiting, pattern, false, { wasMissed })
    else if (samples) samples.left++
  }

  /** Hears what a stop turned out to be: a page with this digest, or none. What was unavailable may still be one. */
  settle({ pattern, known, isExample, wasMissed }: Stop, digest: string | undefined, wasUnavailable: boolean): void {
    if (wasMissed) this.backlog.note(pattern, !wasUnavailable)
    if (known || !isExample) return
    if (digest === undefined) this.pages--
    else this.countAlike({ pattern, digest })
  }

  /** Has another URL stand for a pattern whose example is gone. */
  promote(address: string, pattern: string): void {
    this.enqueue(address, pattern, true)
  }

  /** `isBusy` keeps a page waiting for the limit, since one of those being opened may turn out to be none. */
  next(isBusy: boolean): Stop | undefined {
    for (const round of this.rounds)
      for (let first = round?.[0]; first; first = round[0]) {
        const { address, ...stop } = first
        const isNew = stop.isExample && !stop.known
        const isSpent = this.visitsLeft <= 0 && !(stop.known && stop.isExample)
        const reason = isSpent ? "page-limit" : isNew ? this.surplus(stop.pattern, stop.isRecord) : undefined
        if (reason === "page-limit" && isBusy) return undefined
        round.shift()
        if (reason) this.omissions.add(reason, address)
        if (reason === "page-limit" && stop.wasMissed) this.backlog.note(stop.pattern, false)
        if (reason) continue
        if (isNew) this.pages++
        this.visitsLeft--
        return { ...stop, url: new URL(this.bounds.origin + address) }
      }
    return undefined
  }

  /** Notes all that was never opened, and gives what is left of the backlog. */
  close(): Array<string> {
    const late = this.rounds.flat()
    for (const { address, pattern, wasMissed } of late) {
      this.omissions.add("time-limit", address)
      if (wasMissed) this.backlog.note(pattern, false)
    }
    for (const address of this.suspects) if (!this.seen.has(address)) this.omissions.add("destructive", address)
    for (const [pattern, { waiting, beyond }] of this.samples)
      if (waiting.length > 0) this.omissions.add("sampled", pattern, waiting.length + beyond)
    return this.backlog.list(late.length > 0)
  }
}
