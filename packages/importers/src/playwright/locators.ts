import type { Target } from "@vera/core/steps"
import { stateOf } from "../code/language/control.ts"
import { fixedNumber, fixedText, optionsOf } from "../code/language/members.ts"
import { targetOf } from "../code/page/Browser.ts"
import { sourceOf } from "../code/page/pageCode.ts"
import { firstOf, nthOf, type Root, refine } from "../code/page/targets.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { js } from "../code/value/residual.ts"
import {
  api,
  Choice,
  Closure,
  each,
  Host,
  ignored,
  type Methods,
  unsupported,
  type Value
} from "../code/value/Value.ts"

import { actions } from "./actions.ts"

/** A page of the test. Its elements turn to it before they act. */
export interface Tab extends Spec {
  readonly turn: () => void
  readonly page: () => Value
}

const buttons = ["left", "right", "middle"] as const

export const oneOf = <const A extends string>(allowed: ReadonlyArray<A>, value: Value): A | undefined =>
  value === undefined
    ? undefined
    : (allowed.find((it) => it === value) ?? unsupported(`An option is none of ${allowed.join(", ")}`))

export const buttonOf = (value: Value) => oneOf(buttons, value)

export const selectorOf = ({ run }: Spec, selector: Value): Target => {
  const text = run.syntax(selector, "selector")
  if (/^(\(*\/\/|\.\.)/.test(text) && !text.includes(">>")) return { xpath: text }
  return /^\s*([\w:-]+=|["'*]|\{\{|\(*\/\/|\.\.)|>>/.test(text) ? { selector: text } : { css: text }
}

const filtersOf = (tab: Tab, options: Value): Target => {
  const { get, flag } = optionsOf(tab.run, options, "has hasNot hasText hasNotText visible")
  const text = (key: string) => (get(key) === undefined ? undefined : tab.run.pattern(get(key)))
  const inner = (key: string) => (get(key) === undefined ? undefined : targetOf(get(key)))
  return {
    has: inner("has"),
    hasNot: inner("hasNot"),
    hasText: text("hasText"),
    hasNotText: text("hasNotText"),
    visible: flag("visible")
  }
}

const rooted = (target: Target, root: Root): Target =>
  target.within ? { ...target, within: rooted(target.within, root) } : { ...target, ...root }

/** The methods that find elements in a page, frame or locator. */
export const finders = (tab: Tab, root: Root): Methods => {
  const { run } = tab
  const found = (own: Target) => locatorOf(tab, { ...own, ...root })
  const byText = (way: string) => (text: Value, options: Value) =>
    found({ [way]: run.pattern(text), exact: optionsOf(run, options, "exact").flag("exact") })
  return {
    locator: (selector, options) => {
      const own = selector instanceof Host ? targetOf(selector) : selectorOf(tab, selector)
      return locatorOf(tab, refine(rooted(own, root), filtersOf(tab, options)))
    },
    getByRole: (role, options) => {
      const states = "exact checked disabled expanded pressed selected includeHidden"
      const { get, flag } = optionsOf(run, options, `name level ${states}`)
      return found({
        role: fixedText(run, role, "A role"),
        name: get("name") === undefined ? undefined : run.pattern(get("name")),
        level: get("level") === undefined ? undefined : fixedNumber(run, get("level")),
        ...each(states, flag)
      })
    },
    getByText: byText("text"),
    getByLabel: byText("label"),
    getByPlaceholder: byText("placeholder"),
    getByAltText: byText("altText"),
    getByTitle: byText("title"),
    getByTestId: (id) => found({ testId: run.pattern(id) }),
    frameLocator: (selector) => frameLocatorOf(tab, { ...selectorOf(tab, selector), ...root }),
    ...handleFinders(tab, root)
  }
}

/** The older methods, which take the first match and give nothing for none. */
const handleFinders = (tab: Tab, root: Root): Methods => {
  const at = (selector: Value): Target => ({ ...selectorOf(tab, selector), ...root })
  const act = (target: Target, name: string, ...args: Array<Value>) => actions(tab, target)[name]?.(...args)
  return {
    $: (selector) => {
      tab.turn()
      const target = firstOf(at(selector))
      return new Choice(stateOf(tab.run, { target, attached: true }), locatorOf(tab, target), null)
    },
    $$: (selector) => act(at(selector), "all"),
    $eval: (selector, ...rest) => act(firstOf(at(selector)), "evaluate", ...rest),
    $$eval: (selector, ...rest) => act(at(selector), "evaluateAll", ...rest),
    waitForSelector: (selector, options) => {
      act(firstOf(at(selector)), "waitFor", options)
      return locatorOf(tab, firstOf(at(selector)))
    }
  }
}

const frameLocatorOf = (tab: Tab, frame: Target): Host =>
  api("frameLocator", {
    ...finders(tab, { frame }),
    first: () => frameLocatorOf(tab, nthOf(tab.run, frame, 0)),
    last: () => frameLocatorOf(tab, nthOf(tab.run, frame, -1)),
    nth: (index) => frameLocatorOf(tab, nthOf(tab.run, frame, index)),
    owner: () => locatorOf(tab, frame)
  })

/** What Playwright waits for with no limit but the test's. */
export const patientMs = 30_000

export const turning = (tab: Tab, methods: Methods): Methods =>
  Object.fromEntries(
    Object.entries(methods).map(([name, method]): [string, Methods[string]] => [
      name,
      (...args) => {
        tab.turn()
        return method(...args)
      }
    ])
  )

/** Playwright sends a function's source to the page, without the variables that it closes over. */
export const functionCode = (work: Value): string =>
  work instanceof Closure
    ? sourceOf(work).code
    : `((...given) => { const result = (0, eval)(${js`${work}`}); return typeof result === "function" ? result(...given) : result })`

const tabs = new WeakMap<object, Tab>()
export const tabOf = (value: Value): Tab | undefined => (value instanceof Host ? tabs.get(value) : undefined)

export const locatorOf = (tab: Tab, target: Target): Host => {
  const { run } = tab
  const next = (it: Target) => locatorOf(tab, it)
  let methods: Host | undefined
  const table = (): Methods => ({
    ...actions(tab, target),
    ...finders(tab, { within: target }),
    filter: (options) => next(refine(target, filtersOf(tab, options))),
    first: () => next(nthOf(run, target, 0)),
    last: () => next(nthOf(run, target, -1)),
    nth: (index) => next(nthOf(run, target, index)),
    and: (other) => next(refine(target, { and: targetOf(other) })),
    or: (other) => next(refine(target, { or: targetOf(other) })),
    contentFrame: () => frameLocatorOf(tab, target),
    ...each("describe elementHandle", () => () => locator),
    ...ignored("highlight dispose"),
    page: () => tab.page()
  })
  // Page objects make many locators that no test uses.
  const locator: Host = new Host("locator", {
    target,
    get: (key) => {
      methods ??= api("locator", table())
      return methods.does.get?.(key)
    }
  })
  tabs.set(locator, tab)
  return locator
}
