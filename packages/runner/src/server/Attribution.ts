import { append } from "@vera/core/plain"
import { firstWhere } from "../maps/firstWhere.ts"
import type { LoggedStretch, ProcessLog, ServerRequest } from "./ProcessLog.ts"

/** A time during which a test, or something that it inherits from, was running. */
export interface Span {
  readonly start: number
  readonly end: number
}

/** Tells whether any of `spans` overlaps a given time. */
const overlapping = (spans: Iterable<Span>) => {
  const sorted = [...spans].sort((a, b) => a.start - b.start)
  let latest = -Infinity
  const latestEnds = sorted.map(({ end }) => {
    latest = Math.max(latest, end)
    return latest
  })
  return (from: number, to: number) =>
    (latestEnds[firstWhere(sorted, ({ start }) => start > to) - 1] ?? -Infinity) >= from
}

/**
 * Decides which tests may have caused each stretch of one process's work.
 *
 * Callbacks of one request can do another's work, through a pool, a batch or a queue. So a stretch counts for every
 * request that was in flight at any time since its oldest cause began, provided that request's test was still running.
 */
export class Attribution {
  /** Start-up, and all else before the first test. */
  readonly common: ReadonlyArray<LoggedStretch>
  private readonly stretches: ReadonlyArray<LoggedStretch>
  /** Those with a possible cause that no test claims. */
  private readonly ownerless = new Set<LoggedStretch>()
  /** Those set going at start-up with no request near, such as a cache being warmed or refreshed. */
  private readonly lasting: Array<LoggedStretch> = []
  /** By the start of their oldest cause. What a set-up test leaves running may end before its dependants begin. */
  private readonly byCause = new Map<number, Array<LoggedStretch>>()

  constructor(log: ProcessLog, claimed: ReadonlySet<ServerRequest>, firstTestStart: number) {
    const isCommon = (stretch: LoggedStretch) => stretch.isBoot || stretch.start < firstTestStart
    this.common = log.stretches.filter(isCommon)
    this.stretches = log.stretches.filter((stretch) => !isCommon(stretch))
    const hasRequest = overlapping(log.requests.values())
    const hasUnclaimed = overlapping([...log.requests.values()].filter((request) => !claimed.has(request)))
    const known = new Set<string>()
    // A timer repeats itself all through a run, and one of its turns says as much as all.
    const isNew = ({ facts, reads }: LoggedStretch) => {
      const before = known.size
      for (const it of [...facts.toLists().flatMap(([, all]) => all), ...reads.map(({ path }) => path)]) known.add(it)
      return known.size > before
    }
    for (const stretch of this.stretches) {
      const { since, start, end, isCutShort } = stretch
      append(this.byCause, since, stretch)
      if (since === 0 || isCutShort || hasUnclaimed(since, end) || !hasRequest(since, end)) this.ownerless.add(stretch)
      if (since === 0 && !hasRequest(start, end) && isNew(stretch)) this.lasting.push(stretch)
    }
  }

  private during({ start, end }: Span) {
    const { stretches } = this
    return stretches.slice(
      firstWhere(stretches, (it) => it.end >= start),
      firstWhere(stretches, (it) => it.start > end)
    )
  }

  /** The stretches of a test, besides the common ones. */
  of(requests: ReadonlyArray<ServerRequest>, spans: ReadonlyArray<Span>): Set<LoggedStretch> {
    const hasOwn = overlapping(requests)
    const over = spans.reduce((latest, { end }) => Math.max(latest, end), 0)
    return new Set([
      ...requests.flatMap(({ start, end }) => this.during({ start, end: Math.min(end, Math.max(start, over)) })),
      ...requests.flatMap(({ start }) => this.byCause.get(start) ?? []),
      ...spans.flatMap((span) => this.during(span)).filter((it) => this.ownerless.has(it) || hasOwn(it.since, it.end)),
      ...this.lasting.filter(({ start }) => start <= over)
    ])
  }
}
