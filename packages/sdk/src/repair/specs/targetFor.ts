import type { Fingerprint, Survey } from "@vera/core"
import { rewordings } from "@vera/core/repair"
import type { Target } from "@vera/core/steps"
import { chooseTarget, matchesAmong } from "@vera/runner"
import { filtersOf, isContainer, type Touch, useOf } from "./Touch.ts"

/** The elements that the links before this one leave it to look among. */
export const scopeOf = ({ at }: Touch, { candidates, found }: Survey): ReadonlyArray<Fingerprint> => {
  const outers = found[at - 1] ?? []
  return outers.length === 0
    ? candidates
    : candidates.filter(({ xpath }) => outers.some((it) => xpath?.startsWith(`${it}/`)))
}

/** The way that a link goes by, without its value. */
const wayOf = (selector: string): Target => {
  const [, engine, attribute] = /^(?:internal:)?(\w+)=(?:\[(\w+))?/.exec(selector) ?? []
  const lost = "\0"
  if (engine === "testid" || /^\[data-/.test(selector)) return { testId: lost }
  if (engine === "role") return { role: lost, ...(selector.includes("[name=") && { name: lost }) }
  if (engine === "label" || engine === "text") return { [engine]: lost }
  return engine === "attr" ? { [attribute === "alt" ? "altText" : `${attribute}`]: lost } : { css: lost }
}

/** What is to find `element` in place of a lost link. One that stood for a list of `count` finds a list again. */
export const targetFor = async (
  lost: Touch,
  survey: Survey,
  element: Fingerprint,
  count: number
): Promise<Target | undefined> => {
  const { read, configured } = survey.testIdAttribute
  const scope = scopeOf(lost, survey)
  const find = (target: Target) => {
    const found = JSON.stringify(target).includes("***") ? [] : matchesAmong(target, scope)
    return { target, count: found.length, index: found.indexOf(element) }
  }
  const isList = count > 1 || filtersOf(lost).length > 0 || lost.use.call.endsWith(".array")
  const use = isContainer(lost) ? "check" : useOf(lost)
  const ways = rewordings(wayOf(lost.link.selector), element, {
    use,
    isList,
    candidates: survey.candidates,
    isContainerLost: false
  })
    .map(({ target }) => find(target))
    .filter(({ index }) => index >= 0)
  const fit = isList
    ? (ways.find((it) => it.target.testId !== undefined || it.count === count) ?? ways[0])
    : ways.find((it) => it.count === 1)
  // Only a control may be told from its like by what stands around it: other elements would go by the text that is checked.
  const target =
    fit?.target ?? (use === "action" && !isList ? await chooseTarget(element, async (it) => find(it)) : undefined)
  // A position, or a bare tag, finds whatever comes to stand there.
  if (!target || target.nth !== undefined || target.css === element.tag) return undefined
  const asCss = ({ testId, within, ...rest }: Target): Target => ({
    ...rest,
    ...(testId !== undefined && (read === configured ? { testId } : { css: `[${read}=${JSON.stringify(testId)}]` })),
    ...(within && { within: asCss(within) })
  })
  return asCss(target)
}
