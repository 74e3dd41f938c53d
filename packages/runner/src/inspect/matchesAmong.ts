import type { Pattern, Target } from "@vera/core/steps"
import type { ReadElement } from "./readFingerprints.ts"

const isInside = ({ xpath = "" }: ReadElement, outer: ReadElement) => xpath.startsWith(`${outer.xpath}/`)

const parentOf = ({ xpath = "" }: ReadElement) => xpath.replace(/[^/]*$/, "")

const fitsCss = (css: string, element: ReadElement, elements: ReadonlyArray<ReadElement>) => {
  const { tag, id, name, classes = [] } = element
  if (!css.endsWith(`) + ${tag}`))
    return [`#${id}`, tag, `${tag}[name="${name}"]`, ...classes.map((it) => `${tag}.${it}`)].includes(css)
  const before = elements.slice(0, elements.indexOf(element)).findLast((it) => parentOf(it) === parentOf(element))
  return css === `${before?.tag}:text-is(${JSON.stringify(before?.text)}) + ${tag}`
}

/**
 * What a target of `chooseTarget` or `rewordings` finds among elements that were read with their facts, once their page is gone. It
 * knows nothing of hidden elements, so only a run can confirm it.
 */
export const matchesAmong = (target: Target, elements: ReadonlyArray<ReadElement>): Array<ReadElement> => {
  const says = (wanted: Pattern | undefined, text: string | undefined, exact = target.exact) =>
    wanted === undefined ||
    (exact ? text === wanted : (text?.toLowerCase().includes(`${wanted}`.toLowerCase()) ?? false))
  const outers = target.within && matchesAmong(target.within, elements)
  const found = elements.filter(
    (it) =>
      (target.role === undefined || it.role === target.role) &&
      (target.css === undefined || fitsCss(target.css, it, elements)) &&
      says(target.testId, it.testId, true) &&
      says(target.name, it.accessibleName) &&
      says(target.label, it.facts?.label) &&
      says(target.placeholder, it.facts?.placeholder) &&
      says(target.altText, it.alt) &&
      says(target.title, it.facts?.title) &&
      says(target.text, /^(input|select|textarea)$/.test(it.tag) ? it.facts?.caption : it.text) &&
      says(target.hasText, it.text, false) &&
      (outers?.some((outer) => isInside(it, outer)) ?? true)
  )
  // A text finds the smallest element that holds it.
  return target.text === undefined ? found : found.filter((it) => !found.some((inner) => isInside(inner, it)))
}
