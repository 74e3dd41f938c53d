import { patternOf } from "@vera/radar"
import type { Journey } from "@vera/sdk/api"
import { isVisitOf, judgeJourney } from "../journey/judgeJourney.ts"
import type { Visits } from "./readVisits.ts"
import { isReached, type Reachers, type Spot, together } from "./Spot.ts"

const isPattern = (page: string) => /\/(:|\*(\/|$))/.test(page)

/** The pages that journeys and the radar name, and those that tests visit. A path that fits a pattern is that page. */
export const pageSpots = (visits: Visits, named: ReadonlyArray<string>): Array<Spot> => {
  const shapeOf = (page: string) => page.replace(/\/(:[^/]*|\*(?=\/|$))/g, "/*").replace(/(?<=.)\/$/, "")
  const pages = new Map<string, { name: string; paths: Array<string> }>()
  const add = (name: string) => {
    const page = pages.get(shapeOf(name)) ?? { name, paths: [] }
    pages.set(shapeOf(name), page)
    return page
  }
  const patterns = [...new Set(named.map(add))].flatMap((page) =>
    isPattern(page.name) ? { page, fits: isVisitOf(page.name) } : []
  )
  for (const path of visits.pages)
    (pages.get(shapeOf(path)) ?? patterns.find(({ fits }) => fits(path))?.page ?? add(patternOf(path))).paths.push(path)

  return Array.from(pages.values(), ({ name, paths }) => {
    const reachers = together(paths.map(visits.visitorsAt))
    const isVisited = isReached(reachers)
    return {
      key: name,
      name,
      isFolder: false,
      status: isVisited ? "covered" : "uncovered",
      detail: isVisited ? "Tests visit it" : "No test is known to visit it",
      size: 1,
      reached: isVisited ? 1 : 0,
      reachers: () => reachers,
      parts: () =>
        isPattern(name) ? paths.map((it) => ({ name: it, line: null, reachers: visits.visitorsAt(it) })) : []
    }
  })
}

export const journeySpot = (
  { id, name, pages }: Pick<Journey, "id" | "name" | "pages">,
  visits: Visits,
  testsOf: (reachers: Reachers) => ReadonlySet<string>
): Spot => {
  const parts = pages.map((page) => ({ name: page, line: null, reachers: visits.visitorsOf(page) }))
  const { status, tests } = judgeJourney(
    parts.map((it) => ({ page: it.name, visitors: testsOf(it.reachers) })),
    Number.POSITIVE_INFINITY
  )
  const reached = parts.filter((it) => isReached(it.reachers)).length
  return {
    key: id,
    name,
    isFolder: false,
    status,
    detail:
      status === "covered"
        ? "One test visits all of its pages"
        : `Tests visit ${reached} of its ${pages.length} pages, and none visits them all`,
    size: pages.length,
    reached,
    reachers: () => ({ rows: 0n, keys: tests }),
    parts: () => parts
  }
}
