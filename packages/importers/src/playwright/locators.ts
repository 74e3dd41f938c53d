import { dirname } from "node:path"
import type { Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/check.ts"
import { choose, stateOf } from "../code/language/control.ts"
import { fixedNumber, fixedText, itemsOf, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { callInPage, fileAt, fileOf, perform, pointOf } from "../code/page/actions.ts"
import { targetOf } from "../code/page/Browser.ts"
import { pageCode, sourceOf } from "../code/page/pageCode.ts"
import { countOf, firstOf, nthOf, type Root, readOf, refine, sequenceOf } from "../code/page/targets.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { js, variable } from "../code/value/residual.ts"
import {
  api,
  Choice,
  Closure,
  each,
  Host,
  ignored,
  isRecord,
  type Methods,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"

/** A page of the test. Its elements turn to it before they act. */
export interface Tab extends Spec {
  readonly turn: () => void
  readonly page: () => Value
}

const buttons = ["left", "right", "middle"] as const
const modifierKeys = ["Alt", "Control", "ControlOrMeta", "Meta", "Shift"] as const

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

export const filesOf = ({ run, files, path }: Tab, given: Value) =>
  (Array.isArray(given) ? given : [given]).map((it) =>
    isRecord(it)
      ? fileOf(run, member(run, it, "name"), member(run, it, "mimeType"), member(run, it, "buffer"))
      : fileAt(run, files, it, dirname(files.nearest(path, /^package\.json$/) ?? path))
  )

/** What a locator does and reads. */
export const actions = (tab: Tab, target: Target): Methods => {
  const { run } = tab
  const common = (options: Value, known = "") => {
    const read = optionsOf(run, options, `force noWaitAfter strict delay ${known}`)
    return { ...read, fields: { target, timeoutMs: read.timeoutMs }, force: read.flag("force") }
  }
  const click = (times?: number) => (options: Value) => {
    const { get, flag, fields, force } = common(options, "button clickCount modifiers position trial")
    if (flag("trial")) return expectPage(run, { target, visible: true, enabled: true }, fields.timeoutMs ?? patientMs)
    const count = get("clickCount") === undefined ? times : fixedNumber(run, get("clickCount"))
    const modifiers =
      get("modifiers") === undefined
        ? undefined
        : itemsOf(run, get("modifiers")).flatMap((it) => oneOf(modifierKeys, it) ?? [])
    return void run.emit({
      action: "click",
      ...fields,
      button: buttonOf(get("button")),
      count,
      modifiers,
      position: pointOf(run, get("position")),
      force
    })
  }
  const point = (action: "hover" | "tap") => (options: Value) => {
    const { get, fields, force } = common(options, "position")
    run.emit({ action, ...fields, position: pointOf(run, get("position")), force })
  }
  const tick = (action: "check" | "uncheck") => (options: Value) => {
    const { fields, force } = common(options)
    run.emit({ action, ...fields, force })
  }
  const fill = (value: Value, options: Value) => {
    const { fields, force } = common(options)
    run.emit({ action: "fill", ...fields, value: run.text(value), force })
  }
  const state = (key: "enabled" | "editable" | "checked", is: boolean) => () => {
    expectPage(run, { target, attached: true })
    return stateOf(run, { target, [key]: is })
  }
  const all = (code: string) => run.compute({ target, all: true, code }, { type: "array" }, "texts")
  const choiceOf = (it: Value) => {
    const text = (key: string) => (option(run, it, key) === undefined ? undefined : run.text(option(run, it, key)))
    if (!isRecord(it)) return run.text(it)
    return {
      value: text("value"),
      label: text("label"),
      index: text("index") === undefined ? undefined : fixedNumber(run, option(run, it, "index"))
    }
  }
  const methods: Methods = {
    click: click(),
    dblclick: click(2),
    hover: point("hover"),
    tap: point("tap"),
    check: tick("check"),
    uncheck: tick("uncheck"),
    setChecked: (is, options) =>
      void choose(
        run,
        is,
        () => void tick("check")(options),
        () => void tick("uncheck")(options)
      ),
    fill,
    clear: (options) => fill("", options),
    ...each("type pressSequentially", () => (text: Value, options: Value) => {
      const { get, fields } = common(options)
      run.emit({ action: "type", ...fields, text: run.text(text), delayMs: milliseconds(run, get("delay")) })
    }),
    press: (key, options) => void run.emit({ action: "press", ...common(options).fields, key: run.text(key) }),
    focus: () => void run.emit({ action: "focus", target }),
    blur: () => void run.emit({ action: "blur", target }),
    scrollIntoViewIfNeeded: () => void run.emit({ action: "scroll", target }),
    selectText: () =>
      perform(
        run,
        "element.focus()\nelement.select ? element.select() : getSelection().selectAllChildren(element)",
        target
      ),
    selectOption: (value, options) => {
      const { fields, force } = common(options)
      run.emit({
        action: "select",
        ...fields,
        value: Array.isArray(value) ? value.map(choiceOf) : choiceOf(value),
        force
      })
      return new Unknown("What selectOption gives is not kept", "inert")
    },
    setInputFiles: (given) => void run.emit({ action: "upload", target, files: filesOf(tab, given) }),
    dispatchEvent: (event, init) =>
      void run.emit({
        action: "dispatch",
        target,
        event: run.text(event),
        init: init === undefined ? undefined : run.fields(init)
      }),
    dragTo: (to, options) => {
      const { get, fields, force } = common(options, "sourcePosition targetPosition steps")
      if (get("sourcePosition") === undefined && get("targetPosition") === undefined)
        return void run.emit({ action: "drag", ...fields, to: targetOf(to), force })
      run.emit({ action: "hover", target, position: pointOf(run, get("sourcePosition")), force })
      run.emit({ action: "mouse", do: "down" })
      run.emit({ action: "hover", target: targetOf(to), position: pointOf(run, get("targetPosition")), force })
      return void run.emit({ action: "mouse", do: "up" })
    },
    waitFor: (options) => {
      const { get, timeoutMs } = optionsOf(run, options, "state strict")
      const wanted = oneOf(["visible", "hidden", "attached", "detached"], get("state")) ?? "visible"
      const holds = wanted.endsWith("tached") ? { attached: wanted === "attached" } : { visible: wanted === "visible" }
      expectPage(run, { target, ...holds }, timeoutMs || patientMs)
    },
    screenshot: () => {
      run.emit({ action: "screenshot", target })
      return new Unknown("A screenshot's bytes are not kept", "inert")
    },
    textContent: () => readOf(run, target, "element.textContent", "string"),
    innerText: () => readOf(run, target, "element.innerText", "string"),
    innerHTML: () => readOf(run, target, "element.innerHTML", "string"),
    inputValue: () => {
      const as = run.fresh("value")
      run.emit({ action: "store", target, from: "value", as })
      return variable(as, { type: "string" })
    },
    getAttribute: (name) => readOf(run, target, js`element.getAttribute(${name})`, undefined, "attribute"),
    boundingBox: () =>
      readOf(
        run,
        target,
        "element.getClientRects().length ? (({ x, y, width, height }) => ({ x, y, width, height }))(element.getBoundingClientRect()) : null",
        undefined,
        "box"
      ),
    allTextContents: () => all("elements.map((it) => it.textContent)"),
    allInnerTexts: () => all("elements.map((it) => it.innerText)"),
    count: () => countOf(run, target),
    ...each("all elementHandles", () => () => {
      const sequence = sequenceOf(run, target, (it) => locatorOf(tab, it))
      return new Host("a list of locators", { list: () => sequence })
    }),
    isVisible: () => stateOf(run, { target, visible: true }),
    isHidden: () => stateOf(run, { target, visible: false }),
    isEnabled: state("enabled", true),
    isDisabled: state("enabled", false),
    isEditable: state("editable", true),
    isChecked: state("checked", true),
    evaluate: (work, ...args) =>
      run.evaluate(callInPage(run, functionCode(work), [locatorOf(tab, target), ...args.slice(0, 1)])),
    evaluateAll: (work, arg) =>
      run.evaluate({ target, all: true, code: `${functionCode(work)}(elements, ${pageCode(run, arg)})` })
  }
  return turning(tab, methods)
}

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
