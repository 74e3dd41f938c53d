import { escapeTemplate, type Target } from "@vera/core/steps"
import type { Locator } from "playwright-core"
import { describeElements, type ElementFacts } from "./describeElements.ts"
import { defaultTestIdAttribute, toLocator } from "./toLocator.ts"

export interface TargetOptions {
  readonly testIdAttribute?: string | undefined
  /** The iframe that the element is in. */
  readonly frame?: Target | undefined
}

const landmarks: Readonly<Record<string, string>> = {
  tr: "row",
  li: "listitem",
  nav: "navigation",
  main: "main",
  dialog: "dialog",
  article: "article"
}

/** The role and name that Playwright gives an element. The rest of its snapshot may hold a field's value. */
const accessible = async (element: Locator): Promise<Target | undefined> => {
  const [line = ""] = (await element.ariaSnapshot({ timeout: 1000 }).catch(() => "")).split("\n", 1)
  const unquoted = line.startsWith("- '") ? line.slice(3).replaceAll("''", "'") : line.slice(2)
  const [, role, name] = /^([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?/.exec(unquoted) ?? []
  if (role === undefined || role === "text") return undefined
  return name === undefined || name.length > 82 ? { role } : { role, name: JSON.parse(name) }
}

const exactToo = (target: Target | undefined | ""): Array<Target> =>
  target ? [target, { ...target, exact: true }] : []

/** The ways to name an element, best first: what a user sees, then what the app's authors gave it. */
const candidatesFor = (facts: ElementFacts, byRole: Target | undefined): ReadonlyArray<Target> => {
  const { label, placeholder, altText, title, text, testId, id, fieldName, tag } = facts
  return [
    ...exactToo(byRole?.name === undefined ? undefined : byRole),
    ...exactToo(label && { label }),
    ...(testId ? [{ testId }] : []),
    ...[placeholder && { placeholder }, altText && { altText }, text && { text }, title && { title }].flatMap(exactToo),
    ...(byRole && byRole.name === undefined ? [byRole] : []),
    // An id with a run of digits was most likely generated.
    ...(/^[a-z][\w-]*$/i.test(id) && !/\d{3}/.test(id) ? [{ css: `#${id}` }] : []),
    ...(/^[\w.[\]-]+$/.test(fieldName) ? [{ css: `${tag}[name="${fieldName}"]` }] : []),
    { css: tag.replace(/[^\w-]/g, "\\$&") }
  ]
}

const escaped = (target: Target): Target =>
  JSON.parse(JSON.stringify(target), (_, value) => (typeof value === "string" ? escapeTemplate(value) : value))

/** A target that finds this element and no other, ready to be put in a step. Undefined once the element is gone. */
export const targetOf = async (element: Locator, options: TargetOptions = {}): Promise<Target | undefined> => {
  const { testIdAttribute = defaultTestIdAttribute, frame } = options
  const [[facts], byRole] = await Promise.all([
    element.evaluateAll(describeElements, { testIdAttribute, withAncestors: true }),
    accessible(element)
  ])
  if (!facts) return undefined
  const framed = (target: Target): Target => (frame ? { ...target, frame } : target)
  const locate = (target: Target) => toLocator(element.page(), target, testIdAttribute)
  const findsIt = async (target: Target) => (await locate(target).and(element).count()) === 1
  const isAlone = async (target: Target) => (await locate(target).count()) === 1

  let best: Target | undefined
  for (const candidate of candidatesFor(facts, byRole)) {
    if (!(await findsIt(framed(candidate)))) continue
    const isBareTag = best && candidate.css?.startsWith(facts.tag) && !candidate.css.includes("[")
    if (!isBareTag && (await isAlone(framed(candidate)))) return escaped(framed(candidate))
    best ??= candidate
  }
  if (!best) return undefined
  for (const { testId, tag, text } of facts.around) {
    const outer: Target = testId ? { testId } : landmarks[tag] ? { role: landmarks[tag] } : { css: tag }
    for (const within of text ? [outer, { ...outer, hasText: text }] : [outer]) {
      const target = { ...best, within: framed(within) }
      if ((await isAlone(target)) && (await findsIt(target))) return escaped(target)
    }
  }
  const handle = await element.elementHandle({ timeout: 1000 })
  const nth = await locate(framed(best)).evaluateAll((all, one) => (one ? all.indexOf(one) : -1), handle)
  await handle?.dispose()
  return nth < 0 ? undefined : escaped({ ...framed(best), nth })
}
