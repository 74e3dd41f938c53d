import type { Pattern, Target } from "@vera/core/steps"
import type { FrameLocator, Locator, Page } from "playwright-core"

export const defaultTestIdAttribute = "data-testid"

type Root = Page | FrameLocator | Locator

const toText = (pattern: Pattern) => (typeof pattern === "string" ? pattern : new RegExp(pattern.regex, pattern.flags))
const optionalText = (pattern: Pattern | undefined) => (pattern === undefined ? undefined : toText(pattern))

/** What `getByTestId` builds, which takes its attribute from a setting that the whole process shares. */
const testIdSelector = (attribute: string, id: string | RegExp) => {
  const value =
    typeof id === "string"
      ? `"${id.replace(/[\\"]/g, "\\$&")}"s`
      : String(id).replace(/\\.|["'`>]/gs, (mark) => (mark.length > 1 ? mark : `\\x${mark.charCodeAt(0).toString(16)}`))
  return `internal:testid=[${/^[\w-]+$/.test(attribute) ? attribute : JSON.stringify(attribute)}=${value}]`
}

const find = (root: Root, target: Target, testIdAttribute: string): Locator => {
  const { role, exact, level, checked, disabled, expanded, pressed, selected, includeHidden } = target
  if (role !== undefined) {
    const states = { level, checked, disabled, expanded, pressed, selected, includeHidden }
    return root.getByRole(role as Parameters<Page["getByRole"]>[0], {
      name: optionalText(target.name),
      exact,
      ...states
    })
  }
  if (target.label !== undefined) return root.getByLabel(toText(target.label), { exact })
  if (target.text !== undefined) return root.getByText(toText(target.text), { exact })
  if (target.placeholder !== undefined) return root.getByPlaceholder(toText(target.placeholder), { exact })
  if (target.altText !== undefined) return root.getByAltText(toText(target.altText), { exact })
  if (target.title !== undefined) return root.getByTitle(toText(target.title), { exact })
  if (target.testId !== undefined) return root.locator(testIdSelector(testIdAttribute, toText(target.testId)))
  if (target.css !== undefined) return root.locator(`css=${target.css}`)
  if (target.xpath !== undefined) return root.locator(`xpath=${target.xpath}`)
  if (target.selector !== undefined) return root.locator(target.selector)
  return "filter" in root ? root : root.locator(":root")
}

/** The iframe that a target looks in, named by itself or by what it is within. */
export const frameOf = (target: Target): Target | undefined => target.frame ?? (target.within && frameOf(target.within))

/** The Playwright locator for a target whose placeholders are filled in. Filters apply first, then `and`, `or`, `nth`. */
export const toLocator = (page: Page, target: Target, testIdAttribute = defaultTestIdAttribute): Locator => {
  const build = (one: Target, top: Page | FrameLocator): Locator => {
    const inFrame = (frame: Target | undefined) => (frame ? build(frame, page).contentFrame() : top)
    // A target inside another looks in the same frame, unless it names its own.
    const related = (other: Target | undefined) => other && build(other, inFrame(frameOf(one)))
    const { hasText, hasNotText, visible, nth } = one
    const [has, hasNot, and, or] = [one.has, one.hasNot, one.and, one.or].map(related)
    let locator = find(one.within ? build(one.within, top) : inFrame(one.frame), one, testIdAttribute)
    if ([hasText, hasNotText, has, hasNot, visible].some((filter) => filter !== undefined))
      locator = locator.filter({
        hasText: optionalText(hasText),
        hasNotText: optionalText(hasNotText),
        has,
        hasNot,
        visible
      })
    if (and) locator = locator.and(and)
    if (or) locator = locator.or(or)
    return nth === undefined ? locator : locator.nth(nth)
  }
  return build(target, page)
}
