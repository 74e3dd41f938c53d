import { createHash } from "node:crypto"
import type { Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/expectations.ts"
import { retrying, stateOf } from "../code/language/control.ts"
import { fieldsOf, optionsOf } from "../code/language/members.ts"
import { perform } from "../code/page/actions.ts"
import type { Browser } from "../code/page/Browser.ts"
import { pageCode, sourceOf } from "../code/page/pageCode.ts"
import { countOf, documentOf, firstOf, matching, refine } from "../code/page/targets.ts"
import { type Axis, along, itemAt, type Matches } from "../code/page/traversal.ts"
import type { Run } from "../code/Run.ts"
import { codeOf, concat, js, quoted, regexIn, regexOf } from "../code/value/residual.ts"
import {
  api,
  Closure,
  each,
  type Facts,
  Host,
  isRecord,
  type Methods,
  record,
  refuse,
  unsupported,
  type Value
} from "../code/value/Value.ts"

export interface Cafe {
  readonly run: Run
  view: Browser
}

/** A selector finds its elements anew at each use, in the frame that the test is then in. */
export interface Finder {
  readonly find: () => Matches
  /** Whether a script marks the elements, which it must do again for as long as it is waited for. */
  readonly isScripted?: boolean | undefined
  /** For a React selector, the code of its components. */
  readonly fibers?: string | undefined
  readonly custom?: ReadonlyArray<readonly [string, Value]> | undefined
}

const finders = new WeakMap<object, Finder>()
const lives = new WeakMap<object, () => void>()

/** A value that an assertion reads again until it passes. `first` is what precedes the first reading. */
export const live = (read: () => Value, first: () => void = () => {}): Host => {
  const value = new Host("a selector's property", { awaited: read, data: read })
  lives.set(value, first)
  return value
}
export const startOfLive = (value: Value): (() => void) | undefined =>
  value instanceof Host ? lives.get(value) : undefined

/** A function of the suite as code for the page, where it has only the dependencies that it is given. */
export const clientCode = (run: Run, work: Value, dependencies: Value): string => {
  if (!(work instanceof Closure)) return refuse(work, "A function for the page")
  const given = fieldsOf(run, dependencies)
  const { code } = sourceOf(work)
  return given.length === 0
    ? code
    : `((${given.map(([name]) => name).join(", ")}) => ${code})(${given.map(([, it]) => pageCode(run, it)).join(", ")})`
}

/** The elements that some code finds, by an attribute that a script puts on them. */
const marked = ({ run, view }: Cafe, code: string, from?: Target): Matches => {
  const name = `data-vera-${createHash("sha256")
    .update(code + JSON.stringify(from))
    .digest("hex")
    .slice(0, 8)}`
  const script = `const found = await ${code}
for (const it of document.querySelectorAll("[${name}]")) it.removeAttribute("${name}")
for (const it of found instanceof Node ? [found] : [...(found ?? [])]) it.setAttribute?.("${name}", "")`
  perform(run, script, from ?? documentOf(view.frame), from && true)
  return { target: { css: `[${name}]`, ...view.root } }
}

export const reactFinder = (cafe: Cafe, fibers: string): Finder => ({
  fibers,
  isScripted: true,
  find: () => marked(cafe, `veraReact.nodes(${fibers})`)
})

export const finderOf = (cafe: Cafe, given: Value, options?: Value, args: Array<Value> = []): Finder => {
  const { run } = cafe
  const { get, flag } = optionsOf(run, options, "dependencies visibilityCheck boundTestRun")
  const known = given instanceof Host ? finders.get(given) : undefined
  const base: Finder =
    known ??
    (given instanceof Closure
      ? {
          isScripted: true,
          find: () => marked(cafe, `${clientCode(run, given, get("dependencies"))}(${args.map(codeOf).join(", ")})`)
        }
      : { find: () => ({ target: { css: run.syntax(given, "selector"), ...cafe.view.root } }) })
  return flag("visibilityCheck")
    ? { ...base, find: () => ({ target: refine(base.find().target, { visible: true }) }) }
    : base
}

/** The first element of a selector, once a script has found it. */
export const elementOf = (cafe: Cafe, given: Value): Target => {
  const { run } = cafe
  const { find, isScripted } = finderOf(cafe, given)
  const first = () => itemAt(run, find(), 0)
  if (!isScripted) return first()
  return retrying(run, selectorTimeoutMs, () => {
    const target = first()
    return expectPage(run, { target, attached: true }, 0) ?? target
  })
}

export const selectorTimeoutMs = 10_000

const properties: Record<string, readonly [string, Facts["type"]]> = {
  ...each("innerText textContent id", (key) => [`element.${key}`, "string"] as const),
  ...each("value checked selected selectedIndex", (key) => [`element.${key}`, undefined] as const),
  ...each(
    "childElementCount clientHeight clientWidth offsetHeight offsetWidth offsetLeft offsetTop scrollHeight scrollWidth scrollLeft scrollTop",
    (key) => [`element.${key}`, "number"] as const
  ),
  tagName: ["element.localName", "string"],
  classNames: ["[...element.classList]", "array"],
  focused: ["element === document.activeElement", "boolean"],
  hasChildElements: ["element.childElementCount > 0", "boolean"],
  attributes: ["Object.fromEntries([...element.attributes].map((it) => [it.name, it.value]))", undefined],
  boundingClientRect: ["element.getBoundingClientRect().toJSON()", undefined]
}

/** @param isSnapshot It has been awaited, so its properties are values and no longer promises. */
export const selectorOf = (
  cafe: Cafe,
  finder: Finder,
  isSnapshot = false,
  recall?: (args: Array<Value>) => Finder
): Host => {
  const { run } = cafe
  const then = (go: (from: Matches) => Matches, isScripted = finder.isScripted) =>
    selectorOf(cafe, { custom: finder.custom, isScripted, find: () => go(finder.find()) })
  const kept =
    (by: Value, dependencies?: Value) =>
    (from: Matches): Matches => {
      if (by === undefined) return from
      if (typeof by === "number") return { target: itemAt(run, from, by) }
      if (by instanceof Closure)
        return marked(cafe, `elements.filter(${clientCode(run, by, dependencies)})`, from.target)
      return { ...from, target: matching(from.target, run.syntax(by, "selector")) }
    }
  const step = (axis: Axis) => (by: Value, dependencies: Value) =>
    then((from) => kept(by, dependencies)(along(from.target, axis)), finder.isScripted || by instanceof Closure)
  const withText = (regex: Value) =>
    then((from) => ({ ...from, target: refine(from.target, { hasText: run.pattern(regex) }) }))
  const reading = (read: () => Value, needsElement = true) => {
    const wait = () => {
      const target = elementOf(cafe, self)
      if (!finder.isScripted) expectPage(run, { target, attached: true }, selectorTimeoutMs)
    }
    return isSnapshot ? read() : live(read, needsElement ? wait : undefined)
  }
  const property = (code: string, type?: Facts["type"]) =>
    reading(() => run.evaluate({ target: itemAt(run, finder.find(), 0), code }, { type }))
  const react = (code: (fibers: string) => string) =>
    selectorOf(
      cafe,
      reactFinder(cafe, code(finder.fibers ?? unsupported("A selector of elements is asked for React's components")))
    )
  const methods: Methods = {
    ...{
      parent: step("ancestors"),
      child: step("children"),
      sibling: step("siblings"),
      nextSibling: step("later"),
      prevSibling: step("earlier")
    },
    find: (css, dependencies) =>
      css instanceof Closure
        ? then((from) => kept(css, dependencies)({ target: { within: from.target, css: "*" } }), true)
        : then((from) => ({ target: { within: from.target, css: run.syntax(css, "selector") } })),
    filter: (by, dependencies) => then(kept(by, dependencies), finder.isScripted || by instanceof Closure),
    nth: (index) =>
      finder.fibers
        ? react((it) => `${it}.slice(${codeOf(index)}).slice(0, 1)`)
        : then((from) => ({ target: itemAt(run, from, index) })),
    withText: (text) => withText(regexIn(text) ? text : regexOf(quoted(text, true))),
    withExactText: (text) => withText(regexOf(concat("^\\s*", quoted(text, true), "\\s*$"))),
    withAttribute: (name, value) => {
      if (!regexIn(name) && !regexIn(value))
        return then(kept(value === undefined ? concat("[", name, "]") : concat("[", name, '="', value, '"]')))
      const fits = (key: string, it: Value) =>
        it === undefined ? "true" : regexIn(it) ? `${codeOf(it)}.test(${key})` : `${key} === ${codeOf(it)}`
      return then(
        (from) =>
          marked(
            cafe,
            `elements.filter((element) => [...element.attributes].some((it) => ${fits("it.name", name)} && ${fits("it.value", value)}))`,
            from.target
          ),
        true
      )
    },
    ...each(
      "filterVisible filterHidden",
      (name) => () => then((from) => ({ ...from, target: refine(from.target, { visible: name === "filterVisible" }) }))
    ),
    shadowRoot: () => self,
    with: (options) => selectorOf(cafe, finderOf(cafe, self, options)),
    addCustomDOMProperties: (given) =>
      selectorOf(cafe, { ...finder, custom: [...(finder.custom ?? []), ...fieldsOf(run, given)] }),
    hasClass: (name) => property(js`element.classList.contains(${name})`, "boolean"),
    hasAttribute: (name) => property(js`element.hasAttribute(${name})`, "boolean"),
    getAttribute: (name) => property(js`element.getAttribute(${name})`),
    getStyleProperty: (name) => property(js`getComputedStyle(element).getPropertyValue(${name})`, "string"),
    getBoundingClientRectProperty: (name) => property(js`element.getBoundingClientRect()[${name}]`, "number"),
    findReact: (names) => react((it) => `veraReact.find(${it}, ${codeOf(names)})`),
    withProps: (key, value) =>
      react((it) => `veraReact.withProps(${it}, ${codeOf(isRecord(key) ? key : record({ [`${key}`]: value }))})`),
    withKey: (key) => react((it) => `${it}.filter((it) => it.key === ${codeOf(key)})`),
    getReact: (work) => {
      const facts = `veraReact.facts(${finder.fibers ?? unsupported("A selector of elements is asked for React's components")})`
      return reading(() =>
        run.evaluate({
          target: documentOf(cafe.view.frame),
          code: work ? `${clientCode(run, work, undefined)}(${facts})` : facts
        })
      )
    }
  }
  const self: Host = api("Selector", methods, {
    fields: {
      ...Object.fromEntries(Object.entries(properties).map(([key, [code, type]]) => [key, () => property(code, type)])),
      ...Object.fromEntries(
        (finder.custom ?? []).map(([key, work]) => [
          key,
          () => property(`${clientCode(run, work, undefined)}(element)`)
        ])
      ),
      exists: () => reading(() => stateOf(run, { target: firstOf(finder.find().target), attached: true }), false),
      count: () => reading(() => countOf(run, finder.find().target), false),
      visible: () => reading(() => stateOf(run, { target: itemAt(run, finder.find(), 0), visible: true }), false)
    },
    call: (args) => (recall ? selectorOf(cafe, recall(args)) : self),
    awaited: () => (isSnapshot ? self : selectorOf(cafe, finder, true))
  })
  finders.set(self, finder)
  return self
}
