import type { Expectation, Matcher, Step, Target } from "@vera/core/steps"
import { escapeJson, variableName } from "../rules/literal.ts"
import { parseJson } from "../source/loose.ts"
import { template, toChoice, toKeys, toMatcher, toScript } from "./locators.ts"

/** A command's two arguments. What reads a locator or option that cannot be converted throws `Unconvertible`. */
export interface Call {
  readonly target: string
  readonly value: string
  readonly element: (locator?: string, isAll?: boolean) => Target
  readonly url: (target: string) => string
}

export class Unconvertible extends Error {}

const choice = (option: string) => {
  const found = toChoice(option)
  if (!found) throw new Unconvertible("its option is chosen by id")
  return found
}

const point = (text: string) => {
  const [x = 0, y = 0] = text.split(",").map((it) => Number.parseFloat(it) || 0)
  return { x, y }
}

const as = (name: string) => (name ? variableName(name) : undefined)
const mouse =
  (event: string) =>
  (call: Call): Step => ({ action: "dispatch", target: call.element(), event })
const store =
  (from: "text" | "value") =>
  (call: Call): Step => ({ action: "store", as: variableName(call.value), target: call.element(), from })
const script = ({ target, value }: Call): Step => ({ ...toScript(target), as: as(value) })
const selection =
  (isSelected: boolean) =>
  (call: Call): Step => ({
    action: "script",
    target: call.element(),
    args: choice(call.value),
    code: `[...element.options].find((it) => it.label === args.label || it.value === args.value || it.index === args.index).selected = ${isSelected}; element.dispatchEvent(new Event("change", { bubbles: true }))`
  })
const count =
  (prefix: string) =>
  (call: Call): Step => ({
    action: "store",
    as: variableName(call.value),
    target: call.element(prefix + call.target.replace(/^xpath=/, prefix ? "" : "$&"), true),
    from: "count"
  })

/** The commands that act, each as the steps that do the same. */
export const actions: Readonly<Record<string, (call: Call) => Step | ReadonlyArray<Step>>> = {
  open: (call) => ({ action: "goto", url: call.url(call.target) }),
  refresh: () => ({ action: "reload" }),
  goBack: () => ({ action: "back" }),
  click: (call) => ({ action: "click", target: call.element() }),
  clickAt: (call) => ({
    action: "click",
    target: call.element(),
    position: call.value ? point(call.value) : undefined
  }),
  doubleClick: (call) => ({ action: "click", target: call.element(), count: 2 }),
  doubleClickAt: (call) => ({ action: "click", target: call.element(), count: 2, position: point(call.value) }),
  type: (call) => ({ action: "fill", target: call.element(), value: template(call.value) }),
  editContent: (call) => ({
    action: "script",
    target: call.element(),
    args: template(call.value),
    code: "element.innerHTML = args"
  }),
  sendKeys: (call) => toKeys(call.value, call.element()),
  check: (call) => ({ action: "check", target: call.element() }),
  uncheck: (call) => ({ action: "uncheck", target: call.element() }),
  select: (call) => ({ action: "select", target: call.element(), value: choice(call.value) }),
  addSelection: selection(true),
  removeSelection: selection(false),
  submit: (call) => ({ action: "script", target: call.element(), code: "(element.form ?? element).requestSubmit()" }),
  mouseOver: (call) => ({ action: "hover", target: call.element() }),
  mouseMoveAt: (call) => ({ action: "hover", target: call.element() }),
  mouseOut: mouse("mouseout"),
  ...{
    mouseDown: mouse("mousedown"),
    mouseDownAt: mouse("mousedown"),
    mouseUp: mouse("mouseup"),
    mouseUpAt: mouse("mouseup")
  },
  dragAndDropToObject: (call) => ({ action: "drag", target: call.element(), to: call.element(call.value) }),
  setWindowSize: ({ target }) => {
    const [width = 0, height = 0] = target.split("x").map(Number)
    return { action: "viewport", width, height }
  },
  pause: ({ target, value }) => ({ action: "wait", ms: Number(target || value) }),
  ...{ executeScript: script, executeAsyncScript: script, runScript: script },
  store: ({ target, value }) => ({ action: "set", variables: { [variableName(value)]: template(target) } }),
  storeJson: ({ target, value }) => {
    const json = parseJson(target)
    if (json === undefined) throw new Unconvertible("its value is not JSON")
    return { action: "set", variables: { [variableName(value)]: escapeJson(json) } }
  },
  storeText: store("text"),
  storeValue: store("value"),
  storeTitle: ({ target, value }) => ({ action: "store", as: variableName(value || target), from: "title" }),
  storeAttribute: (call) => {
    const [, locator, name] = /^(.*)@([^@]+)$/s.exec(call.target) ?? []
    return { action: "store", as: variableName(call.value), target: call.element(locator), from: "attribute", name }
  },
  storeElementCount: count(""),
  storeXpathCount: count("xpath=")
}

type Check = (call: Call, is: (matcher: Matcher) => Matcher, holds: boolean) => Expectation

const dialog: Check = (call, is) => ({ dialog: is(toMatcher(call.target)) })
const editable: Check = (call, _, holds) => ({ target: call.element(), editable: holds })
const value: Check = (call, is) => ({ target: call.element(), value: is(toMatcher(call.value)) })

/** What follows `assert`, `verify` or `waitFor`, less its `Not`. */
export const checks: Readonly<Record<string, Check>> = {
  "": (call, is) => {
    // Selenium compares as text, and a script may have stored a number.
    const typed = parseJson(call.value)
    const expected = typed === undefined ? template(call.value) : { oneOf: [template(call.value), typed] }
    return { variable: { [variableName(call.target)]: is(expected) } }
  },
  Text: (call, is, holds) => {
    const text = call.value.replace(/(\\n|\s)+/g, " ").trim()
    // To Selenium a hidden element has no text.
    return { target: call.element(), text: is(toMatcher(text)), visible: (holds && text !== "") || undefined }
  },
  Value: value,
  SelectedValue: value,
  SelectedLabel: (call, is) => ({
    target: { css: "option:checked", nth: 0, within: call.element() },
    text: is(toMatcher(call.value))
  }),
  Title: (call, is) => ({ title: is(toMatcher(call.target)) }),
  Location: (call, is) => ({ url: is(toMatcher(call.target)) }),
  Checked: (call, _, holds) => ({ target: call.element(), checked: holds }),
  ...{ Editable: editable, ElementEditable: editable, Alert: dialog, Confirmation: dialog, Prompt: dialog },
  ElementPresent: (call, _, holds) => ({ target: call.element(), attached: holds }),
  ElementVisible: (call, _, holds) => ({ target: call.element(), visible: holds })
}
