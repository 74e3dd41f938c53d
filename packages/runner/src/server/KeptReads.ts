import type { LoggedStretch, ProcessLog, ServerRequest } from "./ProcessLog.ts"

const inner = <A>(outer: Map<string, Map<string, A>>, key: string) => {
  const map = outer.get(key) ?? new Map<string, A>()
  outer.set(key, map)
  return map
}

/** Files that one request made a server read, and that others may get from its memory or as a 304. */
export class KeptReads {
  /** The files read for each route, each with the first request that it was read for. */
  private readonly byRoute = new Map<string, Map<string, ServerRequest>>()
  /** The files that each keeper may hold, each with the time of its first read. */
  private readonly byKeeper = new Map<string, Map<string, number>>()

  constructor(log: ProcessLog) {
    const reads = log.stretches.flatMap(({ isBoot, start, reads }) =>
      isBoot ? [] : reads.map((read) => ({ ...read, start }))
    )
    const uncached = new Set<string>()
    for (const { path, requests } of reads)
      for (const request of requests.flatMap((number) => log.requests.get(number) ?? [])) {
        const files = inner(this.byRoute, request.route)
        const first = files.get(path)
        if (!first) files.set(path, request)
        // Requests that overlap can all miss a cache, but one that comes after another's end cannot.
        else if (requests.length === 1 && first.end < request.start) uncached.add(path)
      }
    for (const { path, keepers, start } of reads.toReversed())
      for (const keeper of uncached.has(path) ? [] : keepers) inner(this.byKeeper, keeper).set(path, start)
  }

  /** What a test depends on that made `requests` and is credited with `stretches`. */
  of(requests: ReadonlyArray<ServerRequest>, stretches: ReadonlyArray<LoggedStretch>): Array<string> {
    const lastRuns = new Map<string, number>()
    for (const { keepers, end } of stretches)
      for (const keeper of keepers) lastRuns.set(keeper, Math.max(end, lastRuns.get(keeper) ?? 0))
    const routes = new Set(requests.map(({ route }) => route))
    return [
      ...[...routes].flatMap((route) => [...(this.byRoute.get(route)?.keys() ?? [])]),
      ...[...lastRuns].flatMap(([keeper, lastRun]) =>
        [...(this.byKeeper.get(keeper) ?? [])].flatMap(([path, readAt]) => (readAt <= lastRun ? path : []))
      )
    ]
  }
}
