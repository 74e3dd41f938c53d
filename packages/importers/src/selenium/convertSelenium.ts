import type { Expectation } from "@vera/core/steps"
import { expectPage, textMatcher } from "../code/assertion/expectations.ts"
import { jestExpect } from "../code/assertion/jest.ts"
import { codeConverter } from "../code/codeConverter.ts"
import { call } from "../code/language/calls.ts"
import { fixedNumber, member, milliseconds, option } from "../code/language/members.ts"
import { pause } from "../code/library/globals.ts"
import {
  answerOpenDialog,
  executeScript,
  resize,
  splitWebDriverKeys,
  typeKeys,
  webDriverKey
} from "../code/page/actions.ts"
import { Browser, targetOf } from "../code/page/Browser.ts"
import { cookieNamed, documentOf, firstOf, nthOf, readPage } from "../code/page/targets.ts"
import { shownText, waitUntil, windowsOf } from "../code/page/webDriver.ts"
import type { Dialect, Spec, Stage } from "../code/suite/Framework.ts"
import { isMochaPackage, mochaGlobals, performMocha } from "../code/suite/mocha.ts"
import { concat, js } from "../code/value/residual.ts"
import {
  api,
  chaining,
  each,
  fn,
  Host,
  ignored,
  isCallable,
  type Methods,
  record,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { by, elementOf, finders, listOfElements, locate } from "./elements.ts"

const open = (spec: Spec): Dialect => {
  const { run } = spec
  let view = new Browser(run)
  let fields: Stage["fields"] = {}
  const windows = windowsOf(() => view)
  const get = (url: Value) => view.go({ action: "goto", url: run.syntax(url, "url") })
  const alert = () => {
    let text: Value
    return api("an alert", {
      accept: () => answerOpenDialog(run, true, text),
      dismiss: () => answerOpenDialog(run, false),
      sendKeys: (it) => {
        text = it
      }
    })
  }

  /** Each condition is a function of how long it may wait. */
  const condition = (wait: (timeoutMs: number | undefined) => Value) =>
    new Host("a condition").define(
      "%wait",
      fn((time) => wait(milliseconds(run, time)))
    )
  const expecting = (holds: Expectation, result: () => Value = () => true) =>
    condition((timeoutMs) => expectPage(run, holds, timeoutMs) ?? result())
  const ofElement = (holds: Expectation) => (element: Value) =>
    expecting({ target: targetOf(element), ...holds }, () => element)
  const textual = (name: string, make: (subject: Value, matcher: ReturnType<typeof textMatcher>) => Host) =>
    each(
      `${name}Is ${name}Contains ${name}Matches`,
      (full) =>
        (...args: Array<Value>) =>
          make(args[0], textMatcher(run, args.at(-1), full.endsWith("Contains")))
    )
  const until = api("until", {
    ...textual("title", (_, title) => expecting({ title })),
    ...textual("url", (_, url) => expecting({ url })),
    ...textual("elementText", (element, expect) =>
      condition(
        (timeoutMs) =>
          run.emit({ ...run.script({ target: targetOf(element), code: shownText }), expect, timeoutMs }) && element
      )
    ),
    ...each("elementLocated elementsLocated", (name) => (locator: Value) => {
      const all = locate(spec, locator, view.root)
      return expecting({ target: firstOf(all), attached: true }, () =>
        name === "elementLocated" ? elementOf(spec, firstOf(all)) : listOfElements(spec, all)
      )
    }),
    elementIsVisible: ofElement({ visible: true }),
    elementIsNotVisible: ofElement({ visible: false }),
    elementIsEnabled: ofElement({ enabled: true }),
    elementIsDisabled: ofElement({ enabled: false }),
    elementIsSelected: ofElement({ checked: true }),
    elementIsNotSelected: ofElement({ checked: false }),
    stalenessOf: ofElement({ attached: false }),
    alertIsPresent: () => expecting({ dialog: { exists: true } }, alert),
    ableToSwitchToFrame: (frame) => condition(() => enter(frame) ?? true)
  })
  const enter = (frame: Value) => {
    if (typeof frame === "number") return view.enter(nthOf(run, { css: "iframe, frame", ...view.root }, frame))
    return view.enter(
      frame === null ? undefined : frame instanceof Host ? targetOf(frame) : firstOf(locate(spec, frame, view.root))
    )
  }

  /** Its actions are taken as they are named, since `perform` always follows. */
  const actions = (): Host => {
    const hover = (element: Value) => element && void run.emit({ action: "hover", target: targetOf(element) })
    const click = (button?: "right", count?: number) => (element: Value) =>
      hover(element) ?? run.emit({ action: "mouse", do: "click", button, count })
    const key = (does: "down" | "up") => (it: Value) =>
      run.emit({
        action: "key",
        key: typeof it === "string" ? (splitWebDriverKeys(it)[1] ?? it) : run.text(it),
        do: does
      })
    const table: Record<string, (...args: Array<Value>) => unknown> = {
      move: (to) =>
        option(run, to, "x") || option(run, to, "y")
          ? unsupported("The mouse moves by an offset")
          : hover(option(run, to, "origin")),
      click: click(),
      doubleClick: click(undefined, 2),
      contextClick: click("right"),
      press: () => run.emit({ action: "mouse", do: "down" }),
      release: () => run.emit({ action: "mouse", do: "up" }),
      dragAndDrop: (from, to) => run.emit({ action: "drag", target: targetOf(from), to: targetOf(to) }),
      keyDown: key("down"),
      keyUp: key("up"),
      sendKeys: (...keys) => typeKeys(run, undefined, concat(...keys), splitWebDriverKeys),
      pause: (time) => pause(run, time),
      perform: () => undefined
    }
    const self: Host = api(
      "actions",
      chaining(table, () => self)
    )
    return self
  }
  const implicitly = (time: Value) => {
    const timeoutMs = Math.max(milliseconds(run, time) ?? 0, 5000)
    Object.assign(fields, { expectTimeoutMs: timeoutMs, actionTimeoutMs: timeoutMs })
  }
  const manage: Methods = {
    setTimeouts: (times) => implicitly(option(run, times, "implicit")),
    timeouts: () => api("timeouts", { implicitlyWait: implicitly, ...ignored("pageLoadTimeout setScriptTimeout") }),
    window: () =>
      api("window", {
        setRect: (it) => resize(run, member(run, it, "width"), member(run, it, "height")),
        setSize: (width, height) => resize(run, width, height),
        maximize: () => resize(run, 1920, 1080)
      }),
    addCookie: (it) =>
      void run.emit({
        action: "setCookie",
        name: run.text(member(run, it, "name")),
        value: run.text(member(run, it, "value"))
      }),
    getCookie: (name) => cookieNamed(run, name),
    getCookies: () => readPage(run, "cookies"),
    deleteCookie: (name) => void run.emit({ action: "clearCookies", name: run.text(name) }),
    deleteAllCookies: () => void run.emit({ action: "clearCookies" })
  }
  const driver: Host = api("driver", {
    ...finders(spec, () => view.root),
    get,
    navigate: () =>
      api("navigate", {
        to: get,
        back: () => view.go({ action: "back" }),
        forward: () => view.go({ action: "forward" }),
        refresh: () => view.go({ action: "reload" })
      }),
    getTitle: () => readPage(run, "title"),
    getCurrentUrl: () => readPage(run, "url"),
    getPageSource: () => run.evaluate({ code: "document.documentElement.outerHTML" }, { type: "string" }),
    sleep: (time) => pause(run, time),
    executeScript: (script, ...args) => executeScript(run, script, args, documentOf(view.frame)),
    executeAsyncScript: (script, ...args) => executeScript(run, script, args, documentOf(view.frame), true),
    wait: (what, time) => {
      if (what instanceof Host && what.cells.has("%wait"))
        return call(run, member(run, what, "%wait"), [time || 30_000])
      // A promise is waited for, whatever it comes to.
      return isCallable(what)
        ? waitUntil(run, what, [driver], milliseconds(run, time) || 30_000)
        : what instanceof Unknown
          ? call(run, what)
          : what
    },
    actions,
    manage: () => api("manage", manage),
    switchTo: () =>
      api("switchTo", {
        alert,
        frame: enter,
        defaultContent: () => view.enter(undefined),
        parentFrame: windows.parentFrame,
        window: windows.switchTo,
        newWindow: () => run.emit({ action: "openTab" }) && view.arrive(undefined),
        activeElement: () => elementOf(spec, { css: ":focus", nth: -1, ...view.root })
      }),
    getWindowHandle: windows.current,
    getAllWindowHandles: windows.all,
    takeScreenshot: () =>
      run.emit({ action: "screenshot" }) && new Unknown("A screenshot's bytes are not kept", "inert"),
    sendDevToolsCommand: (name, given) =>
      name === "Page.addScriptToEvaluateOnNewDocument"
        ? void run.emit({ ...run.script({ code: js`(0, eval)(${member(run, given, "source")})` }, true), onLoad: true })
        : unsupported("A DevTools command has no counterpart in steps"),
    close: () =>
      run.steps.some((it) => it.action === "switchTab" || it.action === "openTab")
        ? run.emit({ action: "closeTab" }) && view.arrive(undefined)
        : undefined,
    ...ignored("quit setFileDetector")
  })
  const builder: Host = new Host("Builder", {
    construct: () => builder,
    get: (name) => (name === "then" ? undefined : { value: fn(() => (name === "build" ? driver : builder)) })
  })
  const ownCondition = new Host("Condition", { construct: ([, work]) => work })
  const selectOf = ([element]: Array<Value>) => {
    const select = (value: { label: string } | { value: string } | { index: number }) =>
      void run.emit({ action: "select", target: targetOf(element), value })
    return api("Select", {
      selectByVisibleText: (it) => select({ label: run.text(it) }),
      selectByValue: (it) => select({ value: run.text(it) }),
      selectByIndex: (it) => select({ index: fixedNumber(run, it) })
    })
  }
  const library = record({
    ...each("Capabilities Browser logging error promise", sink),
    ...each("Condition WebElementCondition", () => ownCondition),
    Builder: builder,
    By: by(),
    until,
    Select: new Host("Select", { construct: selectOf }),
    Key: api(
      "Key",
      { chord: (...keys) => concat(...keys, webDriverKey("null")) },
      { get: (name) => (webDriverKey(name) ? { value: webDriverKey(name) } : undefined) }
    )
  })
  const runner = { ...mochaGlobals(spec), expect: jestExpect(run) }
  return {
    globals: runner,
    packageOf: (name) => {
      if (isMochaPackage(name) || name === "selenium-webdriver/testing")
        return record({ ...runner, default: name === "test" ? mochaGlobals(spec).test : record(runner) })
      if (/^selenium-webdriver($|\/lib\/(select|by|input))/.test(name)) return library
      return name === "selenium-webdriver/lib/until"
        ? until
        : name.startsWith("selenium-webdriver/")
          ? sink(name)
          : undefined
    },
    prepare: () => undefined,
    perform: (test, stage) => {
      view = new Browser(run)
      fields = stage.fields
      implicitly(0)
      performMocha(spec, test, stage)
    }
  }
}

export const convertSelenium = codeConverter({ name: "selenium", sign: /["']selenium-webdriver["'/]/, open })
