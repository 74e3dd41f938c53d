import { isHandWritten } from "@vera/core/repair"
import { escapeTemplate, type Target } from "@vera/core/steps"
import type { Locator } from "playwright-core"
import { toLocator } from "../steps/target/toLocator.ts"
import { type ReadElement, readFingerprints } from "./readFingerprints.ts"

export interface TargetOptions {
  readonly testIdAttribute?: string | undefined
  /** The iframe that the element is in. */
  readonly frame?: Target | undefined
}

/** How many elements each target finds, and the place of the wanted one among them, or -1. */
export type Probe = (target: Target) => Promise<{ readonly count: number; readonly index: number }>

const exactToo = (target: Target | undefined | ""): Array<Target> =>
  target ? [target, { ...target, exact: true }] : []

const cssTag = (tag: string) => tag.replace(/[^\w-]/g, "\\$&")

/** The ways to name an element, best first: what a user sees, then what the app's authors gave it. */
const waysTo = (element: ReadElement): ReadonlyArray<Target> => {
  const { role, accessibleName: name, testId, alt: altText, id, name: fieldName = "", tag, classes, facts } = element
  const { label, placeholder, title, caption: text, isControl } = facts ?? {}
  const isNamed = role !== undefined && name !== undefined && name.length <= 80
  // The text of a cell or a heading is what a test goes on to check, so a test id serves it better.
  const byTestId = testId ? [{ testId }] : []
  const className = classes?.find(isHandWritten)
  return [
    ...(isControl ? [] : byTestId),
    ...exactToo(isNamed ? { role, name } : undefined),
    ...exactToo(label && { label }),
    ...(isControl ? byTestId : []),
    ...(role === "alert" || role === "status" ? [{ role }] : []),
    ...[placeholder && { placeholder }, altText && { altText }, text && { text }, title && { title }].flatMap(exactToo),
    ...(role && !isNamed && role !== "paragraph" ? [{ role }] : []),
    ...(isHandWritten(id) ? [{ css: `#${id}` }] : []),
    ...(/^[\w.[\]-]+$/.test(fieldName) ? [{ css: `${cssTag(tag)}[name="${fieldName}"]` }] : []),
    ...(className ? [{ css: `${cssTag(tag)}.${className}` }] : []),
    { css: cssTag(tag) }
  ]
}

const waysAround = ({ facts }: ReadElement): ReadonlyArray<Target> =>
  (facts?.around ?? []).flatMap(({ testId, role, name, tag, classes, text }) => {
    const className = classes.find(isHandWritten)
    const outer: Target = testId
      ? { testId }
      : role
        ? { role, name }
        : { css: cssTag(tag) + (className ? `.${className}` : "") }
    return text ? [outer, { ...outer, hasText: text }] : [outer]
  })

/** The best target that finds the element and no other. Its texts are as on the page: see `asWritten`. */
export const chooseTarget = async (element: ReadElement, probe: Probe, frame?: Target): Promise<Target | undefined> => {
  const framed = (target: Target): Target => (frame ? { ...target, frame } : target)
  const shared: Array<{ way: Target; index: number; count: number }> = []
  const firstAlone = async (ways: ReadonlyArray<Target>) => {
    for (const way of ways) {
      const { count, index } = await probe(framed(way))
      if (index >= 0 && count === 1) return framed(way)
      if (index >= 0) shared.push({ way, index, count })
    }
    return undefined
  }
  const firstWithin = async () => {
    // An exact match is worth its word only where it leaves fewer.
    const ways = shared.filter((it, at) => !it.way.exact || it.count < (shared[at - 1]?.count ?? 0)).slice(0, 2)
    for (const { way } of ways)
      for (const outer of waysAround(element)) {
        const target = { ...way, within: framed(outer) }
        const { count, index } = await probe(target)
        if (index >= 0 && count === 1) return target
      }
    return undefined
  }
  const ways = waysTo(element)
  const isLoose = ({ css }: Target) => css !== undefined && !/[#[]/.test(css)
  const isByCode = ({ css }: Target) => css !== undefined
  // An id in a row tends to be the row's number, so the row's own text comes first.
  const named = (await firstAlone(ways.filter((way) => !isByCode(way)))) ?? (element.item && (await firstWithin()))
  const found =
    named ?? (await firstAlone(ways.filter((way) => isByCode(way) && !isLoose(way)))) ?? (await firstWithin())
  if (found) return found
  const loose = shared.length === 0 ? ((await firstAlone(ways.filter(isLoose))) ?? (await firstWithin())) : undefined
  return loose ?? (shared[0] && { ...framed(shared[0].way), nth: shared[0].index })
}

/** A target as a step holds it, where `{{` would otherwise begin a placeholder. */
export const asWritten = (target: Target): Target =>
  JSON.parse(JSON.stringify(target), (_, value) => (typeof value === "string" ? escapeTemplate(value) : value))

/** As `targetOf`, but fit for `toLocator` in place of a step. */
export const plainTargetOf = async (element: Locator, { testIdAttribute, frame }: TargetOptions = {}) => {
  const [read] = await element.evaluateAll(readFingerprints, { testIdAttribute, withFacts: true })
  const handle = read && (await element.elementHandle({ timeout: 2000 }).catch(() => undefined))
  if (!read || !handle) return undefined
  const probe: Probe = (target) =>
    toLocator(element.page(), target, testIdAttribute).evaluateAll(
      (all, one) => ({ count: all.length, index: all.indexOf(one) }),
      handle
    )
  try {
    return await chooseTarget(read, probe, frame)
  } finally {
    await handle.dispose()
  }
}

/**
 * A target that finds this element and no other, ready to be put in a step. Undefined once the element is gone. It has
 * `nth` only where nothing but its place tells the element from its like.
 */
export const targetOf = async (element: Locator, options?: TargetOptions): Promise<Target | undefined> => {
  const target = await plainTargetOf(element, options)
  return target && asWritten(target)
}
