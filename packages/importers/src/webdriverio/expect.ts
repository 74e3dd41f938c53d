import type { Expectation, Matcher, Target } from "@vera/core/steps"
import { checks } from "../code/assertion/checks.ts"
import { expectPage, negatedIf, textMatcher } from "../code/assertion/expectations.ts"
import { jestExpect, type Matchers, valueMatchers } from "../code/assertion/jest.ts"
import { awaited } from "../code/language/calls.ts"
import { fieldsOf, fixedNumber, member, milliseconds, optionsOf } from "../code/language/members.ts"
import { matching } from "../code/page/targets.ts"
import { shownText } from "../code/page/webDriver.ts"
import type { Run } from "../code/Run.ts"
import { each, Host, isRecord, type Methods, unsupported, type Value } from "../code/value/Value.ts"
import { listName } from "./elements.ts"

const optionsIn = (run: Run, options: Value) => {
  const { get, flag } = optionsOf(run, options, "wait containing ignoreCase asString")
  return { timeoutMs: milliseconds(run, get("wait")), isPart: flag("containing"), ignoreCase: flag("ignoreCase") }
}

/** The matchers that take a text: each as it is, and with `Containing`. */
const onText = (
  run: Run,
  isNegated: boolean,
  table: Record<string, (matcher: Matcher, timeoutMs: number | undefined) => unknown>
): Methods =>
  Object.assign(
    {},
    ...Object.entries(table).map(([name, expect]) =>
      each(`${name} ${name}Containing`, (full) => (expected: Value, options: Value) => {
        const { timeoutMs, isPart, ignoreCase } = optionsIn(run, options)
        const sample =
          expected instanceof Host && expected.name.startsWith("string") ? member(run, expected, "sample") : undefined
        const matcher = textMatcher(
          run,
          sample ?? expected,
          isPart || full !== name || sample !== undefined,
          ignoreCase
        )
        expect(negatedIf(isNegated, matcher), timeoutMs)
      })
    )
  )

const sizeOf = (run: Run, size: Value): Matcher =>
  isRecord(size)
    ? Object.fromEntries(fieldsOf(run, size).map(([key, it]) => [key === "eq" ? "equals" : key, fixedNumber(run, it)]))
    : typeof size === "number"
      ? size
      : run.text(size)

const elementMatchers =
  (run: Run, target: Target): Matchers =>
  (isNegated) => {
    const expect = (holds: Expectation, timeoutMs: number | undefined) =>
      expectPage(run, { target, ...holds }, timeoutMs)
    const state =
      (key: keyof Expectation, is = true, of = target) =>
      (options: Value) =>
        expect({ target: of, [key]: is !== isNegated }, optionsIn(run, options).timeoutMs)
    const named =
      (kind: "attribute" | "property") => (suffix: string) => (name: Value, value: Value, options: Value) => {
        const holds = (matcher: Matcher, timeoutMs: number | undefined) =>
          expect({ [kind]: { [run.text(name)]: matcher } }, timeoutMs)
        if (value === undefined) return holds({ exists: !isNegated }, undefined)
        if (typeof value === "boolean" || (typeof value === "number" && kind === "property"))
          return holds(negatedIf(isNegated, value), undefined)
        return onText(run, isNegated, { it: holds })[suffix.endsWith("Containing") ? "itContaining" : "it"]?.(
          value,
          options
        )
      }
    return {
      ...each("toBeDisplayed toBeVisible", () => state("visible")),
      ...each("toExist toBeExisting toBePresent", () => state("attached")),
      ...each("toBeSelected toBeChecked", () => state("attached", true, matching(target, ":checked"))),
      toBeEnabled: state("enabled"),
      toBeDisabled: state("enabled", false),
      toBeFocused: state("focused"),
      toBeDisplayedInViewport: state("inViewport"),
      toBeClickable: state("attached", true, matching(target, ":visible:not(:disabled)")),
      ...each("toHaveAttribute toHaveAttr toHaveAttributeContaining toHaveAttrContaining", named("attribute")),
      ...each("toHaveElementProperty", named("property")),
      ...each(
        "toHaveElementClass toHaveClass",
        () => (name: Value, options: Value) =>
          optionsIn(run, options).isPart
            ? unsupported("A part of a class's name is expected")
            : expect({ hasClass: { [run.text(name)]: !isNegated } }, optionsIn(run, options).timeoutMs)
      ),
      toHaveChildren: (size) =>
        expect(
          {
            target: { within: target, xpath: "*" },
            count: negatedIf(isNegated, size === undefined ? { gte: 1 } : sizeOf(run, size))
          },
          undefined
        ),
      ...onText(run, isNegated, {
        toHaveText: (matcher, timeoutMs) =>
          run.emit({ ...run.script({ target, code: shownText }), expect: matcher, timeoutMs }),
        toHaveValue: (value, timeoutMs) => expect({ value }, timeoutMs),
        toHaveId: (id, timeoutMs) => expect({ attribute: { id } }, timeoutMs),
        ...each(
          "toHaveHref toHaveLink",
          () => (href: Matcher, timeoutMs: number | undefined) => expect({ attribute: { href } }, timeoutMs)
        )
      })
    }
  }

/** WebdriverIO's `expect`. */
export const expectOf = (run: Run, browser: Host): Host =>
  jestExpect(run, (actual) => {
    if (actual === browser)
      return (isNegated) =>
        onText(run, isNegated, {
          toHaveUrl: (url, timeoutMs) => expectPage(run, { url }, timeoutMs),
          toHaveTitle: (title, timeoutMs) => expectPage(run, { title }, timeoutMs)
        })
    const target = actual instanceof Host ? actual.does.target : undefined
    if (!target || !(actual instanceof Host)) return undefined
    if (actual.name !== listName)
      return (isNegated) => ({ ...valueMatchers(run, actual)(isNegated), ...elementMatchers(run, target)(isNegated) })
    return (isNegated) => ({
      toBeElementsArrayOfSize: (size, options) =>
        expectPage(run, { target, count: negatedIf(isNegated, sizeOf(run, size)) }, optionsIn(run, options).timeoutMs),
      toHaveLength: (size) => checks.equal(run, member(run, awaited(run, actual), "length"), size, isNegated)
    })
  })
