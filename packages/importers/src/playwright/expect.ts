import type { Expectation, Matcher, Target } from "@vera/core/steps"
import { expectPage, expectTrue, negatedIf, textMatcher } from "../code/assertion/expectations.ts"
import { jestExpect, type Matchers, valueMatchers, withNot } from "../code/assertion/jest.ts"
import { awaited, call, invoke } from "../code/language/calls.ts"
import { retrying } from "../code/language/control.ts"
import { fixedText, optionsOf } from "../code/language/members.ts"
import { readPage } from "../code/page/targets.ts"
import type { Run } from "../code/Run.ts"
import { js, regexIn } from "../code/value/residual.ts"
import {
  Dynamic,
  each,
  fn,
  Host,
  isCallable,
  isRecord,
  type Methods,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { patientMs, type Tab, tabOf, turning } from "./locators.ts"
import type { Pages } from "./pages.ts"
import { urlOf } from "./requests.ts"

const locatorMatchers =
  (tab: Tab, target: Target): Matchers =>
  (isNegated) => {
    const { run } = tab
    const expect = (holds: Expectation, options: Value, known = "") =>
      expectPage(run, { target, ...holds }, optionsOf(run, options, known).timeoutMs)
    const state =
      (key: keyof Expectation, is = true) =>
      (options: Value) =>
        expect({ [key]: ((optionsOf(run, options, key).flag(key) ?? true) === is) !== isNegated }, options, key)
    const matcher = (expected: Value, options?: Value, isPart = false): Matcher => {
      const ignoreCase = optionsOf(run, options, "ignoreCase useInnerText").flag("ignoreCase")
      if (!Array.isArray(expected)) return negatedIf(isNegated, textMatcher(run, expected, isPart, ignoreCase))
      const items = expected.map((it) => textMatcher(run, it, isPart, ignoreCase))
      return negatedIf(isNegated, isPart ? { contains: items } : items)
    }
    const text = (isPart: boolean) => (expected: Value, options: Value) => {
      const { flag, timeoutMs } = optionsOf(run, options, "ignoreCase useInnerText")
      if (!flag("useInnerText"))
        return expect({ text: matcher(expected, options, isPart) }, options, "ignoreCase useInnerText")
      if (Array.isArray(expected)) unsupported("A list of inner texts has no counterpart in steps")
      const code = regexIn(expected) ? "element.innerText" : 'element.innerText.trim().replace(/\\s+/g, " ")'
      return void run.emit({ ...run.script({ target, code }), expect: matcher(expected, options, isPart), timeoutMs })
    }
    const named = (kind: "attribute" | "css", name: Value, holds: Matcher, options: Value) =>
      expect({ [kind]: { [run.text(name)]: holds } }, options, "ignoreCase")
    return turning(tab, {
      toBeVisible: state("visible"),
      toBeHidden: state("visible", false),
      toBeAttached: state("attached"),
      toBeEnabled: state("enabled"),
      toBeDisabled: state("enabled", false),
      toBeEditable: state("editable"),
      toBeChecked: state("checked"),
      toBeFocused: state("focused"),
      toBeEmpty: state("empty"),
      toBeInViewport: state("inViewport"),
      toHaveText: text(false),
      toContainText: text(true),
      ...each(
        "toHaveValue toHaveValues",
        () => (expected: Value, options: Value) => expect({ value: matcher(expected) }, options)
      ),
      toHaveCount: (count, options) =>
        expect({ count: negatedIf(isNegated, typeof count === "number" ? count : run.text(count)) }, options),
      toHaveAttribute: (name, expected, options) =>
        expected === undefined || isRecord(expected)
          ? named("attribute", name, { exists: !isNegated }, expected)
          : named("attribute", name, matcher(expected, options), options),
      toHaveId: (expected, options) => named("attribute", "id", matcher(expected), options),
      toHaveCSS: (name, expected, options) => named("css", name, matcher(expected), options),
      toHaveClass: (expected, options) =>
        Array.isArray(expected)
          ? unsupported("A list of classes has no counterpart in steps")
          : expect({ property: { className: matcher(expected) } }, options),
      toContainClass: (expected, options) => {
        const names = fixedText(run, expected, "A class").trim().split(/\s+/)
        if (isNegated && names.length > 1) unsupported("Several classes are denied at once")
        expect({ hasClass: Object.fromEntries(names.map((name) => [name, !isNegated])) }, options)
      },
      toHaveJSProperty: (name, expected, options) =>
        expect(
          { property: { [run.text(name)]: negatedIf(isNegated, { equals: run.json(expected), strict: true }) } },
          options
        ),
      // Such an element is always there to be found.
      ...valueMatchersOf(run, isNegated)
    })
  }

const valueMatchersOf = (run: Run, isNegated: boolean): Methods =>
  each("toBeTruthy toBeDefined", () => () => expectTrue(run, true, isNegated))

const pageMatchers =
  (tab: Tab, pages: Pages): Matchers =>
  (isNegated) => {
    const { run } = tab
    return turning(tab, {
      toHaveTitle: (title, options) =>
        expectPage(
          run,
          { title: negatedIf(isNegated, textMatcher(run, title)) },
          optionsOf(run, options, "").timeoutMs
        ),
      toHaveURL: (url, options) => {
        const { timeoutMs, flag } = optionsOf(run, options, regexIn(url) ? "ignoreCase" : "")
        if (isCallable(url))
          return retrying(run, timeoutMs, () =>
            expectTrue(run, call(run, url, [new Dynamic(js`new URL(${readPage(run, "url")})`)]), isNegated)
          )
        const matcher = regexIn(url) ? textMatcher(run, url, false, flag("ignoreCase")) : urlOf(run, pages.baseUrl, url)
        return expectPage(run, { url: negatedIf(isNegated, matcher) }, timeoutMs)
      }
    })
  }

/** Playwright's `expect`. */
export const expectOf = (run: Run, pagesNow: () => Pages | undefined): Host => {
  const expect = jestExpect(run, (actual) => {
    const [pages, tab] = [pagesNow(), tabOf(actual)]
    const page = pages?.tabOf(actual)
    if (tab && actual instanceof Host && actual.does.target) return locatorMatchers(tab, actual.does.target)
    if (pages && page) return pageMatchers(page, pages)
    if (actual instanceof Host && actual.name === "response")
      return (isNegated) => ({
        ...valueMatchersOf(run, isNegated),
        toBeOK: () => expectTrue(run, invoke(run, actual, "ok", []), isNegated)
      })
    if (!isCallable(actual)) return undefined
    return (isNegated): Methods =>
      isNegated
        ? {}
        : {
            toPass: (options) =>
              void retrying(run, optionsOf(run, options, "").timeoutMs || patientMs, () =>
                awaited(run, call(run, actual))
              )
          }
  })
  const poll = (work: Value, options: Value) =>
    withNot((isNegated) =>
      each(
        Object.keys(valueMatchers(run, undefined)(isNegated)).join(" "),
        (name) =>
          (...args: Array<Value>) =>
            retrying(run, optionsOf(run, options, "").timeoutMs, () =>
              valueMatchers(run, awaited(run, call(run, work)))(isNegated)[name]?.(...args)
            )
      )
    )
  return expect.define("poll", fn(poll)).define(
    "extend",
    fn(() => expect)
  )
}
