import type { Fingerprint, Survey } from "@vera/core"
import { criteriaOf } from "@vera/core/repair"
import type { Target } from "@vera/core/steps"
import { chooseTarget, matchesAmong, type ReadElement } from "@vera/runner"
import { filtersOf, isContainer, type Touch, useOf } from "./Touch.ts"

/** The elements that the links before this one leave it to look among. */
export const scopeOf = ({ at }: Touch, { candidates, found }: Survey): ReadonlyArray<Fingerprint> => {
  const outers = found[at - 1] ?? []
  return outers.length === 0
    ? candidates
    : candidates.filter(({ xpath }) => outers.some((it) => xpath?.startsWith(`${it}/`)))
}

/** A locator made of the text that the test goes on to check would repeat the assertion, and break with the data. */
const withoutContent = (element: ReadElement): ReadElement => {
  const isNamedByContent =
    element.accessibleName === element.text && !element.facts?.label && !element.facts?.placeholder
  return {
    ...element,
    accessibleName: isNamedByContent ? undefined : element.accessibleName,
    facts: element.facts && { ...element.facts, caption: undefined }
  }
}

/** The way that the lost link went by, with today's value: the smallest edit, in the author's own style. */
const sameWay = (selector: string, { testId, role, accessibleName: name, facts }: ReadElement): Array<Target> => {
  const exactToo = (target: Target | undefined | "") => (target ? [target, { ...target, exact: true }] : [])
  if (/^internal:testid=|\[data-/.test(selector)) return testId ? [{ testId }] : []
  if (/^internal:label=/.test(selector)) return exactToo(facts?.label && { label: facts.label })
  if (/^internal:attr=\[placeholder/.test(selector))
    return exactToo(facts?.placeholder && { placeholder: facts.placeholder })
  return /^internal:role=.*\[name=/.test(selector) ? exactToo(role && name && { role, name }) : []
}

/** What is to find `element` in place of a lost link. One that stood for a list of `count` finds a list again. */
export const targetFor = async (
  lost: Touch,
  survey: Survey,
  element: ReadElement,
  count: number
): Promise<Target | undefined> => {
  const { read, configured } = survey.testIdAttribute
  const scope = scopeOf(lost, survey)
  const { isByWords } = criteriaOf({ selector: lost.link.selector })
  const isChecked = useOf(lost) === "check" || isContainer(lost)
  const named = isChecked && !isByWords ? withoutContent(element) : element
  const find = (target: Target) => {
    const found = /\*\*\*/.test(JSON.stringify(target)) ? [] : matchesAmong(target, scope)
    return { count: found.length, index: found.indexOf(element) }
  }
  const own = sameWay(lost.link.selector, named)
  const forList = (): Target | undefined => {
    const { testId, role, tag, classes = [] } = element
    const ways = [...own, ...(testId ? [{ testId }] : []), ...(role ? [{ role }] : [])]
    const holding: Array<Target> = [
      ...ways,
      ...classes.filter((it) => /^[a-z][a-z_-]*$/i.test(it)).map((it) => ({ css: `${tag}.${it}` }))
    ].filter((it) => find(it).index >= 0)
    return holding.find((it) => it.testId !== undefined || find(it).count === count) ?? holding[0]
  }
  const isList = count > 1 || filtersOf(lost).length > 0 || lost.use.call.endsWith(".array")
  const target = isList
    ? forList()
    : (own.find((it) => find(it).count === 1 && find(it).index === 0) ??
      (await chooseTarget(named, async (it) => find(it))))
  // A position, or a bare tag, finds whatever comes to stand there.
  if (!target || target.nth !== undefined || (target.css === element.tag && !target.within && lost.at === 0))
    return undefined
  const asCss = ({ testId, within, ...rest }: Target): Target => ({
    ...rest,
    ...(testId !== undefined && (read === configured ? { testId } : { css: `[${read}=${JSON.stringify(testId)}]` })),
    ...(within && { within: asCss(within) })
  })
  return asCss(target)
}
