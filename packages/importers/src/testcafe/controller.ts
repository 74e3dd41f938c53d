import { dirname } from "node:path"
import { type Check, checks, expectWithin } from "../code/assertion/checks.ts"
import { awaited, call } from "../code/language/calls.ts"
import { retrying } from "../code/language/control.ts"
import { fixedNumber, fixedText, member, option, optionsOf } from "../code/language/members.ts"
import { pause } from "../code/library/globals.ts"
import { clickOn, fileAt, perform, pointAt, resize, typeKeys } from "../code/page/actions.ts"
import { consoleEvents } from "../code/page/listeners.ts"
import { documentOf, readPage } from "../code/page/targets.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { codeOf, js } from "../code/value/residual.ts"
import {
  api,
  chaining,
  each,
  type Host,
  ignored,
  isRecord,
  lookUp,
  type Methods,
  type Obj,
  record,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { type Cafe, clientCode, elementOf, startOfLive } from "./selectors.ts"

const keys: Record<string, string> = {
  ...{
    ctrl: "Control",
    alt: "Alt",
    shift: "Shift",
    meta: "Meta",
    esc: "Escape",
    ins: "Insert",
    pageup: "PageUp",
    pagedown: "PageDown",
    capslock: "CapsLock"
  },
  ...{ left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp", down: "ArrowDown" }
}
const modifierKeys = { ctrl: "Control", alt: "Alt", shift: "Shift", meta: "Meta" } as const

export interface Controlling extends Cafe, Spec {
  /** The test's own `ctx` and `fixtureCtx`. */
  contexts: Obj
  readonly open: (url: Value) => void
}

const assertionsOf = (cafe: Controlling, actual: Value, next: Host): Host => {
  const { run } = cafe
  const assert =
    (count: number, check: (value: Value, args: Array<Value>) => void) =>
    (...args: Array<Value>) => {
      const start = startOfLive(actual)
      const { timeoutMs } = optionsOf(run, args.slice(count).find(isRecord), "allowUnawaitedPromise")
      const work = () =>
        check(
          awaited(run, actual),
          args.slice(0, count).map((it) => awaited(run, it))
        )
      if (timeoutMs === undefined) start?.()
      if (start) retrying(run, timeoutMs, work)
      else work()
      return next
    }
  const pair = (name: string, opposite: string, check: Check, count = 1): Methods => ({
    [name]: assert(count, (value, [expected]) => check(run, value, expected, false)),
    [opposite]: assert(count, (value, [expected]) => check(run, value, expected, true))
  })
  const within = (isNegated: boolean) =>
    assert(2, (value, [low, high]) => expectWithin(run, value, low, high, isNegated))
  return api("expect", {
    ...pair("eql", "notEql", checks.equal),
    ...pair("ok", "notOk", checks.truthy, 0),
    ...pair("contains", "notContains", checks.include),
    ...pair("match", "notMatch", checks.match),
    ...pair("typeOf", "notTypeOf", checks.type),
    ...Object.fromEntries(
      (["gt", "gte", "lt", "lte"] as const).map((name) => [
        name,
        assert(1, (value, [it]) => checks[name](run, value, it, false))
      ])
    ),
    within: within(false),
    notWithin: within(true)
  })
}

/** TestCafe's `t`. */
export const controllerOf = (cafe: Controlling): Host => {
  const { run, files } = cafe
  const pointer = (selector: Value, options: Value, known = "") => {
    const { get } = optionsOf(run, options, `offsetX offsetY modifiers speed ${known}`)
    const held = Object.entries(modifierKeys).flatMap(([name, key]) =>
      option(run, get("modifiers"), name) ? [key] : []
    )
    const [x, y] = ["offsetX", "offsetY"].map((key) =>
      get(key) === undefined ? undefined : fixedNumber(run, get(key))
    )
    if ((x === undefined) !== (y === undefined) || (x ?? 0) < 0 || (y ?? 0) < 0)
      unsupported("An offset is partial, or counts from the far edge")
    return {
      target: elementOf(cafe, selector),
      position: x === undefined || y === undefined ? undefined : { x, y },
      modifiers: held.length > 0 ? held : undefined
    }
  }
  const click = (button?: "right", count?: number) => (selector: Value, options: Value) =>
    clickOn(run, { action: "click", ...pointer(selector, options), button, count })
  const scroll =
    (method: string) =>
    (...args: Array<Value>) => {
      const target = typeof args[0] === "number" ? undefined : elementOf(cafe, args[0])
      const [x, y] = target ? args.slice(1) : args
      if (typeof x === "string") unsupported("Scrolling to a named place has no counterpart in steps")
      perform(
        run,
        x === undefined
          ? "element.scrollIntoView()"
          : `${target ? "element" : "window"}.${method}${js`(${x}, ${y ?? 0})`}`,
        target
      )
    }
  const actions: Methods = {
    click: click(),
    doubleClick: click(undefined, 2),
    rightClick: click("right"),
    hover: (selector, options) => {
      const { target, position } = pointer(selector, options)
      run.emit({ action: "hover", target, position })
    },
    typeText: (selector, text, options) => {
      const { target } = pointer(selector, options, "replace paste confidential caretPos")
      const caret = option(run, options, "caretPos")
      run.emit({ action: "click", target })
      if (option(run, options, "replace")) run.emit({ action: "press", key: "ControlOrMeta+a" })
      else if (caret === undefined) return typeKeys(run, target, text, (it) => [it])
      else perform(run, js`element.setSelectionRange(${caret}, ${caret})`, target)
      return void run.emit({ action: "type", target, text: run.text(text) })
    },
    pressKey: (given) => {
      const named = (key: string) =>
        lookUp(keys, key.toLowerCase()) ?? (key.length > 1 ? key.charAt(0).toUpperCase() + key.slice(1) : key)
      for (const chord of fixedText(run, given, "A key").trim().split(/\s+/))
        run.emit({
          action: "press",
          key: chord
            .split(/\+(?=.)/)
            .map(named)
            .join("+")
        })
    },
    selectText: (selector, start = 0, end) =>
      perform(
        run,
        js`element.focus()
if (element.setSelectionRange) element.setSelectionRange(${start}, ${end} ?? element.value.length)
else getSelection().selectAllChildren(element)`,
        elementOf(cafe, selector)
      ),
    drag: (selector, x, y, options) => {
      const { target, position } = pointer(selector, options)
      const [left, top] = position ? [position.x, position.y] : ["box.width / 2", "box.height / 2"]
      const end = pointAt(run, target, `${left} + ${codeOf(x)}`, `${top} + ${codeOf(y)}`)
      run.emit({ action: "hover", target, position })
      run.emit({ action: "mouse", do: "down" })
      run.emit({ action: "mouse", do: "move", ...end, count: 10 })
      run.emit({ action: "mouse", do: "up" })
    },
    dragToElement: (selector, to, options) =>
      void run.emit({ action: "drag", target: pointer(selector, options).target, to: elementOf(cafe, to) }),
    dispatchEvent: (selector, name, init) =>
      void run.emit({
        action: "dispatch",
        target: elementOf(cafe, selector),
        event: run.text(name),
        init: init === undefined ? undefined : run.fields(init)
      }),
    scroll: scroll("scrollTo"),
    scrollBy: scroll("scrollBy"),
    scrollIntoView: scroll("scrollTo"),
    setFilesToUpload: (selector, paths) =>
      void run.emit({
        action: "upload",
        target: elementOf(cafe, selector),
        files: [paths].flat().map((it) => fileAt(run, files, it, dirname(cafe.path)))
      }),
    clearUpload: (selector) => void run.emit({ action: "upload", target: elementOf(cafe, selector), files: [] }),
    navigateTo: cafe.open,
    wait: (time) => pause(run, time),
    resizeWindow: (width, height) => resize(run, width, height),
    maximizeWindow: () => resize(run, 1920, 1080),
    takeScreenshot: () => void run.emit({ action: "screenshot" }),
    takeElementScreenshot: (selector) => void run.emit({ action: "screenshot", target: elementOf(cafe, selector) }),
    switchToIframe: (selector) => cafe.view.enter(elementOf(cafe, selector)),
    switchToMainWindow: () => cafe.view.enter(undefined),
    deleteCookies: (name) =>
      void run.emit({ action: "clearCookies", name: name === undefined ? undefined : run.text(name) }),
    setNativeDialogHandler: (handler) => {
      const answer =
        handler === null
          ? false
          : call(run, handler, [new Unknown("A handler answers dialogs by their kind or message")])
      if (answer instanceof Unknown) unsupported(answer.reason)
      run.emit({
        action: "dialog",
        accept: answer !== false,
        text: typeof answer === "string" ? run.text(answer) : undefined,
        always: true
      })
    },
    useRole: (role) => void call(run, member(run, role, "%use"), [t]),
    ...ignored("setTestSpeed setPageLoadTimeout debug report")
  }
  const t: Host = api(
    "t",
    {
      ...chaining(actions, () => t),
      expect: (actual) => assertionsOf(cafe, actual, t),
      eval: (work, options) =>
        run.evaluate({
          target: documentOf(cafe.view.frame),
          code: `${clientCode(run, work, option(run, options, "dependencies"))}()`
        }),
      getCookies: (...filters) =>
        filters.length > 0 ? unsupported("Cookies are asked for by a filter") : readPage(run, "cookies"),
      getBrowserConsoleMessages: () => {
        const events = consoleEvents(run, false)
        const ofType = (type: string) =>
          run.compute(
            js`${events}.filter((it) => it.type === ${type === "warn" ? "warning" : type} && !it.text.startsWith("Failed to load resource")).map((it) => it.text)`,
            { type: "array" },
            type
          )
        return record(each("error warn log info", ofType))
      }
    },
    {
      fields: {
        ...each("ctx fixtureCtx", (name) => () => member(run, cafe.contexts, name)),
        browser: () => record({ name: "Chrome", alias: "chrome", headless: true, platform: "desktop" })
      }
    }
  )
  return t
}
