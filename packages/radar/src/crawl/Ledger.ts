import { VeraError } from "@vera/core"
import type { KnownPage, LeftOutReason, LostPage } from "@vera/core/radar"
import { addressOf } from "../page/patternOf.ts"
import { type Explanation, explainMiss } from "./explainMiss.ts"
import type { Stop } from "./Frontier.ts"
import type { Omissions } from "./Omissions.ts"
import type { Visit } from "./Visitor.ts"

/** What the URLs of one pattern came to. */
interface Entry<A> {
  /** Of its example, if that was a page. */
  digest?: string | undefined
  miss?: Explanation | undefined
  /** A changed example, until it is known whether another URL still has the baseline's structure. */
  held?: { readonly value: A } | undefined
  /** Another URL that is a page. */
  spare?: string | undefined
  hasTwin?: boolean
  /** Some URL other than its example was a page. */
  hasOther?: boolean
  visits: number
}

const reasons: Record<Explanation["kind"], LeftOutReason> = {
  ...{ gone: "not-found", broken: "failed", unavailable: "failed" },
  ...{ denied: "denied", forbidden: "denied", "not-a-page": "not-a-page" }
}

const isOfRecords = (pattern: string) => pattern.includes(":id")

export const lostLogin = (role: string, what: string): VeraError =>
  new VeraError({
    code: "role_expired",
    message: `The role "${role}" is not logged in: ${what}. Check its login. If the role may no longer see that page, add it to "exclude" in the environment's "radar".`
  })

export const outage = (what: string): VeraError =>
  new VeraError({ code: "scan_failed", message: `The app seems to be down: ${what}. Scan again once it is up.` })

/** Judges visits: which pages were read, which are lost, and whether the scan can be believed. */
export class Ledger<A> {
  private readonly entries = new Map<string, Entry<A>>()
  private readonly known: ReadonlyArray<KnownPage>
  private readonly role: string | undefined
  private readonly omissions: Omissions
  private readonly onPage: (kept: A) => void
  pageCount = 0

  constructor(
    known: ReadonlyArray<KnownPage>,
    role: string | undefined,
    omissions: Omissions,
    onPage: (kept: A) => void
  ) {
    this.known = known
    this.role = role
    this.omissions = omissions
    this.onPage = onPage
  }

  note({ url, pattern, known, isExample }: Stop, visit: Visit<A>): void {
    const entry = this.entries.get(pattern) ?? { visits: 0 }
    this.entries.set(pattern, entry)
    entry.visits++
    if (visit.kind !== "page") {
      const miss = explainMiss(visit, url)
      if (isExample) entry.miss = miss
      if (known && isExample && miss.kind === "denied" && this.role)
        throw lostLogin(this.role, `${pattern} ${miss.detail}`)
      const isOwnRedirect = visit.kind === "redirect" && miss.kind === "gone" && visit.to.startsWith(`${url.origin}/`)
      const reason = visit.kind === "redirect" && miss.kind === "gone" ? "not-a-page" : reasons[miss.kind]
      if (!isOwnRedirect && !(known && isExample)) this.omissions.add(reason, addressOf(url))
    } else if (isExample) {
      Object.assign(entry, { digest: visit.digest, miss: undefined })
      this.pageCount++
      if (known && isOfRecords(pattern) && known.url === addressOf(url)) entry.held = visit.kept
      else if (visit.kept) this.onPage(visit.kept.value)
    } else {
      entry.hasOther = true
      entry.hasTwin ||= visit.digest === known?.digest
      if (entry.spare === undefined || visit.digest === known?.digest) entry.spare = addressOf(url)
    }
  }

  /** For each pattern of records whose example is gone, another URL that is a page. Each is given once. */
  takeSpares(): Array<readonly [address: string, pattern: string]> {
    return [...this.entries].flatMap(([pattern, entry]) => {
      const { spare, miss } = entry
      entry.spare = undefined
      return spare && miss && /^(gone|forbidden)$/.test(miss.kind) ? [[spare, pattern] as const] : []
    })
  }

  private refuseOutage() {
    const opened = this.known.flatMap((page) => {
      const entry = this.entries.get(page.pattern)
      return entry ? [{ page, ...entry }] : []
    })
    for (const [kinds, share] of [
      [/unavailable/, 0.2],
      [/unavailable|broken|forbidden|denied/, 0.5]
    ] as const) {
      const failed = opened.filter(({ miss }) => miss && kinds.test(miss.kind))
      const [first] = failed
      if (first && failed.length >= Math.max(2, share * opened.length))
        throw outage(`${failed.length} of ${opened.length} pages fail, and ${first.page.pattern} ${first.miss?.detail}`)
    }
    const ledAway = opened.flatMap(({ miss }) => (miss?.to === undefined ? [] : [miss.to]))
    const commonest = ledAway.toSorted()[Math.floor(ledAway.length / 2)]
    const led = ledAway.filter((it) => it === commonest).length
    if (led > opened.length / 2 && (led > 2 || (led === 2 && opened.length === 2)))
      throw new VeraError({
        code: "scan_failed",
        message: `${led} of ${opened.length} pages lead to ${commonest}, as in an outage or after a lost login. If they have moved for good, reset the baseline.`
      })
    const changed = opened.filter(({ page, digest }) => digest !== undefined && digest !== page.digest)
    const count = (digests: ReadonlyArray<unknown>) => new Set(digests).size
    const isWall = count(changed.map((it) => it.digest)) === 1 && count(changed.map((it) => it.page.digest)) > 2
    if (isWall && changed.length > 0.75 * opened.length)
      throw outage(`${changed.length} different pages all look the same, as behind a maintenance or login page`)
  }

  /** Throws if the app was down. `linked` has the patterns that the app still links to. */
  close(linked: ReadonlySet<string>): { lost: Array<LostPage>; unreached: Array<string> } {
    this.refuseOutage()
    const [lost, unreached]: [Array<LostPage>, Array<string>] = [[], []]
    for (const { pattern } of this.known) {
      const { digest, miss, held, hasTwin, hasOther, visits = 0 } = this.entries.get(pattern) ?? {}
      // One record that is now in another state is data.
      if (held && !hasTwin) this.onPage(held.value)
      if (digest !== undefined) continue
      const isGone = miss?.kind === "gone" || miss?.kind === "not-a-page"
      // That a record is gone says nothing of its page, and tests ask for records that are long gone.
      const isOnlyData = hasOther || (isOfRecords(pattern) && (visits === 1 || !linked.has(pattern)))
      if (!miss || (isGone && isOnlyData)) unreached.push(pattern)
      else lost.push({ pattern, kind: isGone ? "removed" : "broken", detail: `it ${miss.detail}` })
    }
    return { lost, unreached }
  }
}
