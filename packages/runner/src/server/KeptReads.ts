import type { ProcessLog } from "./ProcessLog.ts"

const addTo = <A>(map: Map<string, Set<A>>, key: string, value: A) =>
  map.set(key, (map.get(key) ?? new Set<A>()).add(value))

/** Files that one request made a server read, and that others may get from its memory or as a 304. */
export class KeptReads {
  private readonly byRoute = new Map<string, Set<string>>()
  private readonly byKeeper = new Map<string, Set<string>>()

  constructor(log: ProcessLog) {
    const reads = log.stretches.filter(({ isBoot }) => !isBoot).flatMap((stretch) => stretch.reads)
    const readers = new Map<string, Set<number>>()
    const uncached = new Set<string>()
    for (const { path, requests } of reads)
      for (const number of requests) {
        const route = log.requests.get(number)?.route ?? ""
        addTo(this.byRoute, route, path)
        if (requests.length > 1) continue
        // Requests that overlap can all miss a cache, but one that comes after another's end cannot.
        const start = log.requests.get(number)?.start ?? 0
        const [first = number] = addTo(readers, `${route} ${path}`, number).get(`${route} ${path}`) ?? []
        if ((log.requests.get(first)?.end ?? Infinity) < start) uncached.add(path)
      }
    for (const { path, keepers } of reads)
      if (!uncached.has(path)) for (const keeper of keepers) addTo(this.byKeeper, keeper, path)
  }

  /** What a test depends on that requested `routes` and ran the code of `keepers`. */
  of(routes: Iterable<string>, keepers: Iterable<string>): Array<string> {
    return [
      ...[...new Set(routes)].flatMap((route) => [...(this.byRoute.get(route) ?? [])]),
      ...[...new Set(keepers)].flatMap((keeper) => [...(this.byKeeper.get(keeper) ?? [])])
    ]
  }
}
