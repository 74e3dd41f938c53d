import type { Target } from "@vera/core/steps"
import { expectPage, expectTrue } from "../assertion/expectations.ts"
import { awaited, call } from "../language/calls.ts"
import { retrying, stateOf } from "../language/control.ts"
import type { Run } from "../Run.ts"
import { js } from "../value/residual.ts"
import { Host, refuse, Unknown, type Value } from "../value/Value.ts"
import type { Browser } from "./Browser.ts"
import { frameOf, readOf } from "./targets.ts"

/** WebDriver gives no text for an element that is not shown. */
export const shownText =
  '(element.checkVisibility({ visibilityProperty: true }) ? (element.innerText ?? element.textContent).replaceAll("\\u00a0", " ").replace(/\\n+/g, "\\n").trim() : "")'

/** What WebDriver reads of an element, under WebdriverIO's and Selenium's shared names. */
export const elementReaders = (run: Run, target: Target) => {
  const state = (holds: object) => () =>
    expectPage(run, { target, attached: true }) ?? stateOf(run, { target, ...holds })
  return {
    getText: () => readOf(run, target, shownText, "string"),
    getTagName: () => readOf(run, target, "element.localName", "string"),
    getProperty: (name: Value) => readOf(run, target, js`element[${name}]`, undefined, "property"),
    isDisplayed: () => stateOf(run, { target, visible: true }),
    isEnabled: state({ enabled: true }),
    isSelected: () => readOf(run, target, "Boolean(element.checked || element.selected)", "boolean", "selected")
  }
}

/** Calls back until the result is true, and gives it. */
export const waitUntil = (run: Run, work: Value, args: Array<Value>, timeoutMs: number | undefined): Value =>
  retrying(run, timeoutMs, () => {
    const result = awaited(run, call(run, work, args))
    expectTrue(run, result)
    return result
  })

/** Windows by their handles. A handle stands for its place in the order of opening. */
export const windowsOf = (browser: () => Browser) => {
  const indexes = new WeakMap<object, number>()
  const handles = new Map<number, Host>()
  const handleAt = (index: number) => {
    const handle = handles.get(index) ?? new Host("a window's handle")
    handles.set(index, handle)
    indexes.set(handle, index)
    return handle
  }
  return {
    current: () => handleAt(browser().current),
    all: () =>
      new Host("the windows' handles", {
        list: () => ({
          length: new Unknown("The number of windows is not known to steps"),
          at: (index: Value) => (typeof index === "number" ? handleAt(index) : refuse(index, "A window's number"))
        })
      }),
    switchTo: (handle: Value) =>
      browser().turnTo(
        (handle instanceof Host ? indexes.get(handle) : undefined) ?? refuse(handle, "A window's handle")
      ),
    parentFrame: () => {
      const { frame } = browser()
      return browser().enter(frame && frameOf(frame))
    }
  }
}
