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

export const judgeJourney = (
  pages: ReadonlyArray<{ readonly page: string; readonly visitors: ReadonlySet<string> }>,
  mostTests = 20
): JourneyCoverage => {
  const whole = [...(pages[0]?.visitors ?? [])].filter((test) => pages.every(({ visitors }) => visitors.has(test)))
  return {
    status: whole.length > 0 ? "covered" : pages.some(({ visitors }) => visitors.size > 0) ? "partial" : "uncovered",
    tests: whole.sort().slice(0, mostTests),
    pages: pages.map(({ page, visitors }) => ({ page, tests: visitors.size }))
  }
}
