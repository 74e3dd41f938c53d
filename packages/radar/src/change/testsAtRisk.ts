import type { Fingerprint } from "@vera/core"
import type { PageChange, PageElement, Risk } from "@vera/core/radar"
import { fitsWildcard } from "../page/fitsWildcard.ts"
import { pathOf, patternOf } from "../page/patternOf.ts"

/** What one test is known to use. */
export interface TestUse {
  readonly id: string
  readonly name: string
  /** The ids of the rules that it protects. */
  readonly rules?: ReadonlyArray<string> | undefined
  /** Paths or URLs that it opened or asked for. */
  readonly urls: ReadonlyArray<string>
  /** Each with the URL of the page that it was on, where that is known. */
  readonly touched: ReadonlyArray<{ readonly url?: string | undefined; readonly fingerprint: Fingerprint }>
}

const words = (text: string | undefined) => text?.toLowerCase().replace(/\s+/g, " ").trim()

const isAtSamePlace = (a: PageElement["box"], b: Fingerprint["box"]) =>
  b !== undefined && Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) < 12

/** A test id or an id says so alone. Without one, it takes the same tag and a name, a text or the place. */
const isTouched = (element: PageElement, seen: Fingerprint) => {
  const fits = (key: "testId" | "id" | "name") => {
    const [form, value] = [element[key], seen[key]]
    return form !== undefined && value !== undefined && /[a-z]{2}/i.test(form) && fitsWildcard(form, value)
  }
  if (fits("testId") || fits("id")) return true
  if (element.tag !== seen.tag.toLowerCase() || (element.testId === undefined) !== (seen.testId === undefined))
    return false
  const hasText = element.text && [seen.text, seen.accessibleName].map(words).includes(words(element.text))
  return fits("name") || Boolean(hasText) || isAtSamePlace(element.box, seen.box)
}

/** Joins changes with what tests use. For a change, it gives the tests at risk, first those that touch an element. */
export const testsAtRisk = (tests: Iterable<TestUse>): ((change: PageChange) => Array<Risk>) => {
  // Footprints keep no query, so a page is matched without its own.
  const visitors = new Map<string, Set<TestUse>>()
  for (const test of tests)
    for (const url of [...test.urls, ...test.touched.flatMap((it) => it.url ?? [])]) {
      const path = pathOf(patternOf(url))
      visitors.set(path, (visitors.get(path) ?? new Set()).add(test))
    }

  return ({ pattern, elements }) => {
    const path = pathOf(pattern)
    const risks = Array.from(visitors.get(path) ?? [], ({ id, name, rules = [], touched }): Risk => {
      const here = touched.filter(({ url }) => url === undefined || pathOf(patternOf(url)) === path)
      // A new element with the text or test id of one that a test touches makes its target ambiguous.
      const hit = elements.find(({ before, after }) => {
        const element = before ?? (after && { ...after, box: { ...after.box, x: Number.NaN } })
        return element && here.some(({ fingerprint }) => isTouched(element, fingerprint))
      })
      return {
        test: id,
        name,
        rules,
        through: hit ? "element" : "page",
        reason: hit?.summary ?? `It visits ${pattern}`
      }
    })
    return risks.sort((a, b) => a.through.localeCompare(b.through) || a.name.localeCompare(b.name))
  }
}
