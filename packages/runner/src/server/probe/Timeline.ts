import { Facts } from "../../channel/Facts.ts"
import type { FileRead } from "../LogEntry.ts"
import { type Cause, Causes, startUp, upkeep } from "./Causes.ts"
import type { Coverage } from "./Coverage.ts"
import type { ProbeLog } from "./ProbeLog.ts"
import { TakeBudget } from "./TakeBudget.ts"

/** Taken before a server can fake them. */
const { now } = Date
const { setTimeout } = globalThis

const idleMs = 15

interface OpenStretch {
  readonly start: number
  readonly isBoot: boolean
  readonly facts: Facts
  readonly reads: Map<string, FileRead>
  end: number
  since: number
  /** Something ran in it for a cause that was not a request in flight, other than the tail of one. */
  hasBackground: boolean
}

/**
 * Cuts a server's work into stretches, each with the functions that ran in it. A cut is never needed for safety:
 * a longer stretch only has more possible causes. So cuts are made where those change, while the budget lasts.
 */
export class Timeline {
  readonly causes: Causes
  /** The path of each request in flight. */
  readonly inFlight = new Map<Cause, string>()
  private readonly log: ProbeLog
  private readonly coverage: Coverage
  private readonly budget = new TakeBudget()
  private readonly keepers = new Set<string>()
  private stretch: OpenStretch | undefined
  private requests = 0
  private isServing = false
  private isWaiting = false

  constructor(log: ProbeLog, coverage: Coverage) {
    this.log = log
    this.coverage = coverage
    this.causes = new Causes(log.guard((cause) => this.onWork(cause)))
  }

  /** The stretch that what happens now belongs to. */
  open(): OpenStretch {
    const at = now()
    if (!this.stretch) {
      const isBoot = this.requests === 0
      this.stretch = {
        start: at,
        end: at,
        since: at,
        isBoot,
        hasBackground: false,
        facts: new Facts(),
        reads: new Map()
      }
      this.log.write({ type: "busy", at, isBoot })
      this.cutWhenIdle()
    }
    this.stretch.end = at
    return this.stretch
  }

  serve(): void {
    if (this.isServing) return
    this.isServing = true
    this.cut()
    this.coverage.serve()
    this.onCode()
  }

  /** Call it when the repository's code is about to run. */
  onCode(): void {
    const stretch = this.open()
    stretch.since = Math.min(stretch.since, this.causes.current.start)
    if (this.isServing && this.coverage.mode !== "off") this.causes.follow()
  }

  arrive(path: string, route: string): Cause {
    if (this.stretch?.isBoot) this.cut()
    else this.cutIfAffordable()
    const cause = { start: now(), number: ++this.requests }
    this.inFlight.set(cause, path)
    this.log.write({ type: "request", number: cause.number, at: cause.start, route })
    return cause
  }

  depart(cause: Cause): void {
    if (this.inFlight.delete(cause) && cause.number)
      this.log.write({ type: "response", number: cause.number, at: now() })
  }

  noteRead(read: FileRead): void {
    const { reads, isBoot } = this.open()
    reads.set(`${read.path} ${read.requests} ${read.keepers}`, read)
    for (const keeper of isBoot ? [] : read.keepers) this.keepers.add(keeper)
  }

  private onWork(cause: Cause) {
    const isInFlight = this.inFlight.has(cause)
    const last = this.stretch
    if (last && !last.isBoot && (isInFlight ? last.hasBackground : cause.start < last.since)) this.cutIfAffordable()
    const stretch = this.open()
    stretch.hasBackground ||= !isInFlight && cause.start < stretch.since
    stretch.since = Math.min(stretch.since, cause.start)
  }

  private cutIfAffordable() {
    if (this.stretch && this.budget.allows(now())) this.budget.spend(() => this.cut())
  }

  /** A take between requests delays none, and leaves nothing to lose if the server is then killed. */
  private cutWhenIdle() {
    if (this.isWaiting || !this.isServing) return
    this.isWaiting = true
    const look = this.log.guard(() => {
      this.isWaiting = false
      if (this.stretch && now() - this.stretch.end >= idleMs) this.cutIfAffordable()
      if (this.stretch) this.cutWhenIdle()
    })
    this.causes.assign(setTimeout(look, idleMs).unref(), upkeep)
  }

  /** Logs all that has happened so far. */
  cut(): void {
    const open = this.stretch
    if (!open) return
    const { start, end, since, isBoot, facts, reads } = open
    const keepers = [...this.coverage.take(facts)].filter((unit) => this.keepers.has(unit))
    this.stretch = undefined
    this.log.write({
      type: "stretch",
      stretch: { start, end, since, isBoot, facts: facts.toLists(), reads: [...reads.values()], keepers }
    })
  }

  /** As `cut`, in a process that goes on. Callbacks are followed only in a server, so any other is always at work. */
  flush(): void {
    this.cut()
    if (!this.isServing) this.onWork(startUp)
  }
}
