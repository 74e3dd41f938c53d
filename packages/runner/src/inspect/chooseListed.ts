import { defaultInspected, type Narrowing } from "@vera/core/steps"
import type { Candidate } from "./readCandidates.ts"

/** This many of a list show what it is like. Each further one counts for less. */
const sampleSize = 4
const tailCost = 0.3

const isNotice = ({ role }: Pick<Candidate, "role">) => /^(dialog|alertdialog|alert|status)$/.test(role ?? "")
const isChrome = ({ role }: Pick<Candidate, "role">) =>
  /^(banner|navigation|complementary|contentinfo)$/.test(role ?? "")
const isField = ({ tag, role = "" }: Candidate) => /^(input|select|textarea)$/.test(tag) || /box$/.test(role)

/** Lower comes first. Undefined for what only wraps other elements, or is part of a control. */
const importanceOf = (element: Candidate): number | undefined => {
  const { facts, role, testId, alt, text, accessibleName } = element
  if (!facts) return undefined
  if (isNotice(element)) return 0
  if (facts.isControl && (role || isField(element) || testId)) return 1
  if (testId || role === "heading") return 2
  if (facts.isInControl || facts.isLabel) return undefined
  if (facts.isControl) return text || accessibleName ? 2 : 3
  return facts.hasOwnText || alt ? 3 : undefined
}

/** A menu item that is a link and nothing else is listed once, as the link. */
const withoutWrappers = (page: ReadonlyArray<Candidate>) => {
  const controls = page.filter(({ facts, role }) => facts?.isControl && (role || !facts.isInControl))
  const wraps = (outer: Candidate, inner: Candidate | undefined) =>
    !outer.testId && inner?.xpath?.startsWith(`${outer.xpath}/`) && inner.text === outer.text
  const wrappers = new Set(controls.filter((it, at) => wraps(it, controls[at + 1])))
  return page.filter((it) => !wrappers.has(it))
}

/** A bare box that can be clicked has no good target, and a click on its words does as well. */
const byItsWords = (element: Candidate, at: number, page: ReadonlyArray<Candidate>): Candidate => {
  const { facts, role, testId, xpath } = element
  if (!facts?.isControl || facts.isInControl || facts.hasOwnText || role || testId || isField(element)) return element
  const words = page.slice(at + 1, at + 20).find((it) => it.facts?.hasOwnText && it.xpath?.startsWith(`${xpath}/`))
  return words?.facts && !words.facts.isControl && !words.role && !words.testId
    ? { ...words, facts: { ...words.facts, isControl: true, isInControl: false } }
    : element
}

/** A card with a test id is listed with all that it says, so its plain words need no lines of their own. */
const withoutRepeats = (page: ReadonlyArray<Candidate>) => {
  let card: Candidate | undefined
  return page.filter((it) => {
    const isInCard = it.item && it.text && it.xpath?.startsWith(`${card?.xpath}/`) && card?.text?.includes(it.text)
    if (it.testId && !isInCard) card = it
    return !isInCard || importanceOf(it) !== 3
  })
}

/** Equal for the like elements of a list. Neither the columns of a table nor the fields of a form are alike. */
const shapeOf = (element: Candidate) =>
  `${element.xpath?.replace(/(?<!\/t[dh])\[\d+\]/g, "")} ${isField(element) && element.item?.key === undefined ? element.accessibleName : ""}`

/** The elements that an inspection lists, in the order of the page, and how many it leaves out. */
export const chooseListed = (page: ReadonlyArray<Candidate>, narrowing: Narrowing) => {
  const { search = "", controlsOnly, limit = defaultInspected } = narrowing
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const isSought = ({ text, accessibleName, role, testId, href, item, facts }: Candidate) => {
    const said = [text, accessibleName, role, testId, href, item?.key, facts?.placeholder].join(" ").toLowerCase()
    return words.every((word) => said.includes(word))
  }
  const seen = new Map<string, number>()
  const all = withoutWrappers(page).map(byItsWords)
  const ranked = (words.length > 0 || narrowing.within ? all : withoutRepeats(all)).flatMap((element, at) => {
    const importance = importanceOf(element)
    const { isControl, around = [] } = element.facts ?? {}
    if (importance === undefined || (controlsOnly && !isControl) || !isSought(element)) return []
    const count = (seen.get(shapeOf(element)) ?? 0) + 1
    seen.set(shapeOf(element), count)
    const rank = around.some(isNotice) ? importance / 4 : importance + Number(around.some(isChrome))
    return { element, at, rank: rank + Math.max(0, count - sampleSize) * tailCost }
  })
  const listed = ranked.toSorted((a, b) => a.rank - b.rank).slice(0, limit)
  return { listed: listed.sort((a, b) => a.at - b.at).map((it) => it.element), omitted: ranked.length - listed.length }
}
