import { unescape as percentDecode } from "node:querystring"
import type { JourneyCoverage } from "@vera/sdk/api"

const segmentsOf = (path: string) => path.split("/").filter(Boolean).map(percentDecode)

/** A `*` in a visited path is a value that is not known: it is taken for a parameter, never for a literal segment. */
export const isVisitOf = (page: string) => {
  const wanted = segmentsOf(page)
  return (path: string) => {
    const visited = segmentsOf(path)
    return visited.length === wanted.length && wanted.every((it, index) => /^(:|\*$)/.test(it) || it === visited[index])
  }
}

/** `visitorsOf` gives the tests that visit a page. */
export const judgeJourney = (
  pages: ReadonlyArray<string>,
  visitorsOf: (page: string) => ReadonlySet<string>
): JourneyCoverage => {
  const visitors = pages.map(visitorsOf)
  const whole = [...(visitors[0] ?? [])].filter((test) => visitors.every((it) => it.has(test)))
  return {
    status: whole.length > 0 ? "covered" : visitors.some(({ size }) => size > 0) ? "partial" : "uncovered",
    tests: whole.sort().slice(0, 20),
    pages: pages.map((page, index) => ({ page, tests: visitors[index]?.size ?? 0 }))
  }
}
