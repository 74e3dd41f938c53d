import type { Expectation, Target } from "@vera/core/steps"
import type { Plugin } from "../code/assertion/chai.ts"
import { checks } from "../code/assertion/checks.ts"
import { expectPage, negatedIf } from "../code/assertion/expectations.ts"
import { call, invoke } from "../code/language/calls.ts"
import { stateOf } from "../code/language/control.ts"
import { listOf, remoteValue } from "../code/language/members.ts"
import { perform } from "../code/page/actions.ts"
import { countOf, firstOf, matching, refine } from "../code/page/targets.ts"
import { type Axis, along, itemAt, type Matches } from "../code/page/traversal.ts"
import type { Run } from "../code/Run.ts"
import { concat, js, quoted, regexOf } from "../code/value/residual.ts"
import {
  api,
  Dynamic,
  each,
  type Facts,
  fn,
  Host,
  isCallable,
  lookUp,
  type Methods,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { sizzle } from "./sizzle.ts"

const known = new WeakMap<object, Matches>()

/** The elements of a jQuery object, or of one of its items. */
export const matchesOf = (run: Run, value: Value): Matches | undefined => {
  if (value instanceof Host) return known.get(value)
  const { target, code = "" } = (value instanceof Dynamic && value.facts.remote) || {}
  const index = /^elements\.at\((.+)\)$/.exec(code)?.[1]
  if (!target || index === undefined || index.includes(").")) return undefined
  return {
    target: itemAt(
      run,
      { target },
      /^\(?-?\d+\)?$/.test(index) ? Number(index.replace(/[()]/g, "")) : new Dynamic(index)
    )
  }
}

const axisOf: Record<string, Axis> = {
  parent: "parent",
  parents: "ancestors",
  children: "children",
  next: "next",
  prev: "previous",
  nextAll: "later",
  prevAll: "earlier",
  siblings: "siblings"
}

/** The ways from some elements to others, which jQuery and Cypress name alike. */
export const traversals = (run: Run, from: Matches): Record<string, (given: Value) => Matches> => {
  const { target } = from
  const kept = (matches: Matches, selector: Value): Matches => {
    if (isCallable(selector)) unsupported("Elements are filtered by a function")
    return typeof selector === "string" || selector instanceof Dynamic
      ? { ...matches, target: sizzle(run, selector, { within: matches.target }, true) }
      : matches
  }
  return {
    ...each(
      Object.keys(axisOf).join(" "),
      (name) => (selector: Value) => kept(along(target, axisOf[name] ?? "parent"), selector)
    ),
    find: (selector) => ({ target: sizzle(run, selector, { within: target }) }),
    filter: (selector) => kept(from, selector),
    not: (selector) => {
      const { css, and, hasText, ...more } = sizzle(run, selector, { within: { css: ":scope" } }, true)
      if ((and && hasText) || Object.keys(more).length > 0) unsupported("This selector cannot be negated")
      return { ...from, target: and ? matching(target, `:not(${and.css})`) : refine(target, { hasNotText: hasText }) }
    },
    closest: (selector) => ({ target: itemAt(run, kept(along(target, "ancestorsAndSelf"), selector), 0) }),
    eq: (index) => ({ target: itemAt(run, from, index) }),
    first: () => ({ target: itemAt(run, from, 0) }),
    last: () => ({ target: itemAt(run, from, -1) })
  }
}

export const changesElements = (name: string, args: Array<Value>): boolean =>
  /^(show|hide|remove\w*|addClass|click|focus|trigger)$/.test(name) ||
  args.length > (/^(attr|prop|css|data)$/.test(name) ? 1 : /^(val|text|html)$/.test(name) ? 0 : 9)

export const jQueryOf = (run: Run, matches: Matches): Host => {
  const { target } = matches
  const read = (code: string, type?: Facts["type"]) => run.compute({ target, all: true, code }, { type })
  const first = (code: string, type?: Facts["type"]) =>
    run.compute({ target: firstOf(target), all: true, code: `elements.map((element) => ${code})[0]` }, { type })
  const change = (code: string) => {
    perform(run, `for (const element of elements) ${code}`, target, true)
    return self
  }
  const access =
    (get: (name: Value) => Value, set: (name: Value, value: Value) => string) =>
    (name: Value, ...[...value]: Array<Value>) =>
      value.length > 0 ? change(set(name, value[0])) : get(name)
  const property =
    (key: string, get: () => Value) =>
    (...value: Array<Value>) =>
      value.length > 0 ? change(js`element[${key}] = ${value[0]}`) : get()
  const size = (side: "Width" | "Height", edges: [string, string]) => () =>
    first(
      `element.client${side} - [${edges.map((it) => `getComputedStyle(element).padding${it}`).join(", ")}].reduce((all, it) => all + parseFloat(it), 0)`,
      "number"
    )
  const at = (index: Value) =>
    remoteValue(run, {
      target,
      all: true,
      code: js`elements.at(${matches.isReversed ? new Dynamic(js`-1 - ${index}`) : index})`
    })
  const items = new Host("a list of elements", { list: () => ({ length: countOf(run, target), at }) })
  const is = (selector: Value) =>
    stateOf(run, { target: firstOf(sizzle(run, selector, { within: target }, true)), attached: true })
  const withIndex = (work: Value) => fn((item, index) => call(run, work, [index, item], item))
  const methods: Methods = {
    ...Object.fromEntries(
      Object.entries(traversals(run, matches)).map(([name, go]) => [name, (it: Value) => jQueryOf(run, go(it))])
    ),
    text: property("textContent", () => read('elements.map((element) => element.textContent).join("")', "string")),
    html: property("innerHTML", () => first("element.innerHTML", "string")),
    val: property("value", () =>
      first('element.type === "select-multiple" ? [...element.selectedOptions].map((it) => it.value) : element.value')
    ),
    attr: access(
      (name) => first(js`element.getAttribute(${name}) ?? undefined`),
      (name, value) => js`element.setAttribute(${name}, ${value})`
    ),
    prop: access(
      (name) => first(js`element[${name}]`),
      (name, value) => js`element[${name}] = ${value}`
    ),
    css: access(
      (name) => first(js`getComputedStyle(element)[${name}]`, "string"),
      (name, value) => js`element.style[${name}] = ${value}`
    ),
    data: (name) =>
      first(
        js`((text) => { try { return JSON.parse(text) } catch { return text } })(element.getAttribute("data-" + ${name}.replace(/[A-Z]/g, "-$&").toLowerCase()) ?? undefined)`
      ),
    hasClass: (name) => is(concat(".", name)),
    is,
    width: size("Width", ["Left", "Right"]),
    height: size("Height", ["Top", "Bottom"]),
    outerWidth: () => first("element.offsetWidth", "number"),
    outerHeight: () => first("element.offsetHeight", "number"),
    offset: () =>
      first("(({ top, left }) => ({ top: top + scrollY, left: left + scrollX }))(element.getBoundingClientRect())"),
    ...each("scrollTop scrollLeft", (key) => property(key, () => first(`element.${key}`, "number"))),
    show: () =>
      change(
        '{ element.style.display = ""; if (getComputedStyle(element).display === "none") element.style.display = "revert" }'
      ),
    hide: () => change('element.style.display = "none"'),
    ...each("remove click focus", (name) => () => change(`element.${name}()`)),
    removeAttr: (name) => change(js`element.removeAttribute(${name})`),
    addClass: (name) => change(js`element.classList.add(${name})`),
    removeClass: (name) => change(js`element.classList.remove(${name})`),
    get: (index) => (index === undefined ? items : at(index)),
    toArray: () => items,
    each: (work) => invoke(run, items, "forEach", [withIndex(work)]),
    map: (work) => {
      const list = invoke(run, items, "map", [withIndex(work)])
      return api(
        "jQuery",
        each("get toArray", () => () => list),
        { list: () => listOf(run, list) }
      )
    }
  }
  const self = api("jQuery", methods, { target, list: items.does.list })
  known.set(self, matches)
  return self
}

const states: Record<string, string> = {
  visible: ":visible",
  hidden: ":not(:visible)",
  checked: ":checked",
  selected: ":checked",
  enabled: ":enabled",
  disabled: ":disabled",
  empty: ":empty",
  focus: ":focus",
  focused: ":focus"
}
const stateFields: Record<string, { visible: boolean }> = { visible: { visible: true }, hidden: { visible: false } }

/** Chai's assertions on elements. Those that jQuery's `is` decides hold if they hold of any one element. */
export const jQueryPlugin =
  (run: Run): Plugin =>
  (subject, { name, args, flags }) => {
    const target = matchesOf(run, subject)?.target
    if (!target) return undefined
    const isNegated = flags.has("not")
    const [first, second] = args
    const expect = (holds: Expectation) => expectPage(run, holds, 0) ?? { subject }
    const some = (kept: Target) => expect({ target: firstOf(kept), attached: !isNegated })
    const ask = (method: string, ...given: Array<Value>) => invoke(run, jQueryOf(run, { target }), method, given)
    const bound = lookUp(
      {
        above: "gt",
        gt: "gt",
        greaterThan: "gt",
        least: "gte",
        gte: "gte",
        below: "lt",
        lt: "lt",
        lessThan: "lt",
        most: "lte",
        lte: "lte"
      },
      name
    )
    if (flags.has("length"))
      return bound && typeof first === "number"
        ? expect({ target, count: negatedIf(isNegated, { [bound]: first }) })
        : undefined
    if (/^length(Of)?$/.test(name))
      return expect({ target, count: negatedIf(isNegated, typeof first === "number" ? first : run.text(first)) })
    if (/^exists?$/.test(name)) return some(target)
    const field = lookUp(stateFields, name)
    if (field && target.nth !== undefined) return expect({ target, visible: field.visible !== isNegated })
    if (field) return some(refine(target, field))
    const state = lookUp(states, name)
    if (state) return some(matching(target, state))
    if (name === "class") return some(matching(target, run.syntax(concat('[class~="', first, '"]'), "selector")))
    if (name === "match") return some(sizzle(run, first, { within: target }, true))
    if (name === "descendants") return some(sizzle(run, first, { within: target }))
    if (/^(contain|include)s?$/.test(name))
      return some(refine(target, { hasText: run.pattern(regexOf(quoted(first, true))) }))
    const whole = lookUp({ text: "text", html: "html", value: "val" }, name)
    if (whole) {
      const expected = typeof first === "number" ? `${first}` : first
      ;(flags.has("include") ? checks.contain : checks.equal)(run, ask(whole), expected, isNegated)
      return { subject }
    }
    if (name === "id") return checks.equal(run, ask("attr", "id"), first, isNegated) ?? { subject }
    if (!/^(attr|prop|css|data)$/.test(name)) return undefined
    const value = ask(name, first)
    if (args.length > 1)
      return checks.equal(run, value, name === "attr" ? concat(second) : second, isNegated) ?? { subject }
    return checks.equal(run, value, undefined, !isNegated) ?? { subject: isNegated ? subject : value }
  }
