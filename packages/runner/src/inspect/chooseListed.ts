import { defaultInspected, type Narrowing } from "@vera/core/steps"
import type { Candidate } from "./readCandidates.ts"

/** This many of a list show what it is like. */
const sampleSize = 4

const isNotice = ({ role }: Pick<Candidate, "role">) => /^(dialog|alertdialog|alert|status)$/.test(role ?? "")
const isField = ({ tag, role = "" }: Candidate) => /^(input|select|textarea)$/.test(tag) || /box$/.test(role)

/** Lower comes first. Undefined for what only wraps other elements, or is part of a control. */
const importanceOf = (element: Candidate): number | undefined => {
  const { facts, role, testId, alt } = element
  if (!facts) return undefined
  if (isNotice(element)) return 0
  if (facts.isControl) return 1
  if (testId || role === "heading") return 2
  if (facts.isInControl || facts.isLabel) return undefined
  return facts.hasOwnText || alt ? 3 : undefined
}

/** The elements that an inspection lists, in the order of the page, and how many it leaves out. */
export const chooseListed = (page: ReadonlyArray<Candidate>, narrowing: Narrowing) => {
  const { search = "", controlsOnly, limit = defaultInspected } = narrowing
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const isSought = ({ text, accessibleName, role, testId, href, item, facts }: Candidate) => {
    const said = [text, accessibleName, role, testId, href, item?.text, facts?.placeholder].join(" ").toLowerCase()
    return words.every((word) => said.includes(word))
  }
  const seen = new Map<string, number>()
  const ranked = page.flatMap((element, at) => {
    const importance = importanceOf(element)
    if (importance === undefined || (controlsOnly && !element.facts?.isControl) || !isSought(element)) return []
    // The fields of a form stand in like places too, but none of them is a sample of the others.
    const shape = `${element.xpath?.replace(/\[\d+\]/g, "")} ${isField(element) ? element.accessibleName : ""}`
    const place = seen.get(shape) ?? 0
    seen.set(shape, place + 1)
    const tail = (element.item && !isField(element) ? Math.min(place, element.item.index) : place) - sampleSize
    const rank = element.facts?.around.some(isNotice) ? Math.min(importance, 0.5) : importance
    return { element, at, rank: tail < 0 ? rank : rank + 4 + tail }
  })
  const listed = ranked.toSorted((a, b) => a.rank - b.rank).slice(0, limit)
  return { listed: listed.sort((a, b) => a.at - b.at).map((it) => it.element), omitted: ranked.length - listed.length }
}
