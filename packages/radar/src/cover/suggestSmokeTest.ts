import type { PageElement, ScannedPage } from "@vera/core/radar"
import { escapeTemplate, type Step, type StepTest, type Target } from "@vera/core/steps"
import { isChrome } from "../page/isChrome.ts"

export const mostAssertions = 3

/** A count, a date or a masked secret in a text would make the test fail on another day. */
const isSteady = (text: string | undefined): text is string =>
  text !== undefined && text.length <= 60 && /\p{L}{2}/u.test(text) && !/(?<!\p{L}|\d)\d|\*|…/u.test(text)

/** How a test would find the element, and how much finding it says about the page. */
const landmarkOf = (element: PageElement, isOfRecord: boolean): readonly [Target, number] | undefined => {
  const { tag, role, text, testId, name, type, list } = element
  const named = (role: string): Target | undefined =>
    isSteady(text) && list === undefined ? { role, name: escapeTemplate(text), exact: true } : undefined
  const level = /^h([1-6])$/.exec(tag)?.[1]
  // The main heading of a record is data.
  if (level === "1" && isOfRecord && !role) return [{ role: "heading", level: 1 }, 4]
  const heading = level && !role && named("heading")
  if (heading) return [heading, level === "1" ? 0 : 3]
  if (isSteady(testId)) return [{ testId: escapeTemplate(testId) }, list ? 6 : 1]
  const button = (role ?? (type === "submit" ? "button" : tag)) === "button" && named("button")
  if (button) return [button, 2]
  if (/^(input|select|textarea)$/.test(tag) && name && /^[\w.[\]-]+$/.test(name))
    return [{ css: `${tag}[name="${name}"]` }, 2]
  const link = tag === "a" && !role && named("link")
  return link ? [link, 5] : undefined
}

/** Assertions that hold on this page and say something of it, the most telling first. The shared frame says nothing. */
export const smokeAssertions = ({ elements, pattern }: Pick<ScannedPage, "elements" | "pattern">): Array<Step> => {
  const hasMain = elements.some((it) => /\bmain\b/.test(it.within))
  const own = elements.filter(
    ({ within, isUnsteady, box, role = "", tag }) =>
      !isUnsteady &&
      box.width * box.height > 1 &&
      !/^(alert|status)$/.test(role) &&
      (hasMain ? /\bmain\b/.test(within) : tag === "h1" || !(isChrome(within) || /\baside\b/.test(within)))
  )
  const found = new Map<string, { target: Target; rank: number }>()
  for (const element of own) {
    const [target, rank = 0] = landmarkOf(element, pattern.includes(":id")) ?? []
    if (!target) continue
    const key = JSON.stringify(target)
    const isAmbiguous = found.has(key) || element.list !== undefined
    found.set(key, { target: isAmbiguous ? { ...target, visible: true, nth: 0 } : target, rank })
  }
  // One of each kind says more than three of one.
  const taken = new Map<number, number>()
  const spread = [...found.values()].map(({ target, rank }) => {
    taken.set(rank, (taken.get(rank) ?? -1) + 1)
    return { target, order: rank + 2.5 * (taken.get(rank) ?? 0) }
  })
  return spread.sort((a, b) => a.order - b.order).map(({ target }) => ({ action: "expect", target, visible: true }))
}

/** A test that opens the page and makes the first few of these assertions. Undefined if there are none. */
export const suggestSmokeTest = (
  page: Pick<ScannedPage, "elements" | "pattern" | "url">,
  assertions: ReadonlyArray<Step> = smokeAssertions(page)
): StepTest | undefined =>
  assertions.length === 0
    ? undefined
    : {
        name: `${page.pattern === "/" ? "The home page" : page.pattern} opens`,
        tags: ["smoke"],
        steps: [{ action: "goto", url: escapeTemplate(page.url) }, ...assertions.slice(0, mostAssertions)]
      }
