import { VeraError } from "@vera/core"
import { addressOf } from "../page/patternOf.ts"
import { explainMiss } from "./explainMiss.ts"
import type { Stop } from "./Frontier.ts"
import { lostLogin, outage } from "./Ledger.ts"
import type { Sight } from "./Tab.ts"
import type { Visit } from "./Visitor.ts"

const asksForPassword = ({ elements }: Sight) => elements.some((it) => it.type === "password")

/** The first page of a scan. How it answers, at the start and later, tells whether the app is up and the login good. */
export class Sentinel {
  /** Undefined until the base URL has led to a page. */
  stop: Stop | undefined
  private readonly role: string | undefined
  private hadPassword = false

  constructor(role: string | undefined) {
    this.role = role
  }

  /** Throws unless a visit of the first page, or of one on the way to it, is as a scan needs it. */
  judge(stop: Stop, visit: Visit<unknown>): void {
    const { role } = this
    const address = addressOf(stop.url)
    if (visit.kind === "page") {
      if (visit.elements.length === 0 && visit.headline === "") throw outage(`${address} is blank`)
      const [request, how] = [...visit.faults].find(([, it]) => /answers 50[234]|fails/.test(it)) ?? []
      if (request && (!stop.known || this.stop) && !stop.known?.faults?.includes(request))
        throw outage(`${address} asks for ${request}, which ${how}`)
      if (role && this.stop && !this.hadPassword && asksForPassword(visit))
        throw lostLogin(role, `${address} now asks for a password`)
      this.hadPassword = asksForPassword(visit)
      this.stop ??= { ...stop, isExample: false }
      return
    }
    const { kind, detail } = explainMiss(visit, stop.url)
    if (role && (kind === "denied" || kind === "forbidden")) throw lostLogin(role, `${address} ${detail}`)
    const isOnTheWay = visit.kind === "redirect" && !this.stop
    if (isOnTheWay && visit.to.startsWith(`${stop.url.origin}/`)) return
    if (this.stop || kind === "unavailable" || kind === "broken") throw outage(`${address} ${detail}`)
    throw new VeraError({
      code: "scan_failed",
      message: `The scan cannot start: ${stop.url.origin}${address} ${detail}. Check the environment's "baseUrl" and "role".`
    })
  }
}
