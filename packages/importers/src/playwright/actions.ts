import { dirname } from "node:path"
import type { Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/expectations.ts"
import { choose, stateOf } from "../code/language/control.ts"
import { fixedNumber, itemsOf, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { callInPage, fileAt, fileOf, perform, pointOf } from "../code/page/actions.ts"
import { targetOf } from "../code/page/Browser.ts"
import { pageCode } from "../code/page/pageCode.ts"
import { countOf, readOf, sequenceOf } from "../code/page/targets.ts"
import { js, variable } from "../code/value/residual.ts"
import { each, Host, isRecord, type Methods, Unknown, type Value } from "../code/value/Value.ts"

import { buttonOf, functionCode, locatorOf, oneOf, patientMs, type Tab, turning } from "./locators.ts"

const modifierKeys = ["Alt", "Control", "ControlOrMeta", "Meta", "Shift"] as const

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
