import { codeConverter } from "../code/codeConverter.ts"
import { named } from "../code/language/classes.ts"
import { fixedText, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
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
import { appendedUrl } from "../code/page/network.ts"
import { documentOf, readPage } from "../code/page/targets.ts"
import { waitUntil, windowsOf } from "../code/page/webDriver.ts"
import type { Dialect, Spec } from "../code/suite/Framework.ts"
import { isMochaPackage, mochaGlobals, performMocha } from "../code/suite/mocha.ts"
import { concat, js, quoted } from "../code/value/residual.ts"
import {
  api,
  Dynamic,
  each,
  fn,
  Host,
  ignored,
  isCallable,
  isRecord,
  record,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { finders } from "./elements.ts"
import { expectOf } from "./expect.ts"

const open = (spec: Spec): Dialect => {
  const { run, files } = spec
  let view = new Browser(run)
  let config: Value
  let promptText: Value
  const baseUrl = () => {
    const url = run.fixed(option(run, config, "baseUrl"))
    return typeof url === "string" && URL.canParse(url) ? url : undefined
  }
  const windows = windowsOf(() => view)
  const find = finders(spec, () => view.root)
  const urlOf = (url: Value) =>
    appendedUrl(
      run,
      typeof url === "string" && url.startsWith("/") ? URL.parse(baseUrl() ?? "")?.origin : baseUrl(),
      url
    )
  const browser: Host = api(
    "browser",
    {
      ...find,
      ...each(
        "url navigateTo",
        () => (url: Value, options: Value) =>
          optionsOf(run, options, "wait") && view.go({ action: "goto", url: urlOf(url) })
      ),
      back: () => view.go({ action: "back" }),
      forward: () => view.go({ action: "forward" }),
      refresh: () => view.go({ action: "reload" }),
      getUrl: () => readPage(run, "url"),
      getTitle: () => readPage(run, "title"),
      getPageSource: () => run.evaluate({ code: "document.documentElement.outerHTML" }, { type: "string" }),
      pause: (time) => pause(run, time),
      keys: (given) =>
        typeKeys(
          run,
          undefined,
          concat(
            ...[given].flat().map((it) => (typeof it === "string" && /^[A-Z]/.test(it) && webDriverKey(it)) || it)
          ),
          splitWebDriverKeys
        ),
      execute: (script, ...args) => executeScript(run, script, args, documentOf(view.frame)),
      executeAsync: (script, ...args) => executeScript(run, script, args, documentOf(view.frame), true),
      waitUntil: (work, options) =>
        waitUntil(run, work, [], typeof options === "number" ? options : optionsOf(run, options, "").timeoutMs),
      setWindowSize: (width, height) => resize(run, width, height),
      setViewport: (size) => resize(run, member(run, size, "width"), member(run, size, "height")),
      maximizeWindow: () => resize(run, 1920, 1080),
      setCookies: (given) => {
        for (const it of [given].flat())
          run.emit({
            action: "setCookie",
            name: run.text(member(run, it, "name")),
            value: run.text(member(run, it, "value"))
          })
      },
      getCookies: (names) =>
        names === undefined
          ? readPage(run, "cookies")
          : new Dynamic(js`${readPage(run, "cookies")}.filter((it) => ${[names].flat()}.includes(it.name))`, {
              type: "array"
            }),
      ...each("deleteCookies deleteAllCookies deleteCookie", () => (names: Value) => {
        for (const name of [names].flat())
          run.emit({ action: "clearCookies", name: name === undefined ? undefined : run.text(name) })
      }),
      sendAlertText: (text) => {
        promptText = text
      },
      acceptAlert: () => answerOpenDialog(run, true, promptText),
      dismissAlert: () => answerOpenDialog(run, false),
      ...each(
        "switchToFrame switchFrame",
        () => (frame: Value) => view.enter(frame === null ? undefined : targetOf(frame, "A frame"))
      ),
      switchToParentFrame: windows.parentFrame,
      getWindowHandle: windows.current,
      getWindowHandles: windows.all,
      switchToWindow: windows.switchTo,
      newWindow: (url) => run.emit({ action: "openTab", url: urlOf(url) }) && view.arrive(undefined),
      closeWindow: () => run.emit({ action: "closeTab" }) && view.arrive(undefined),
      switchWindow: (match) => {
        const pattern = run.pattern(match)
        const isUrl = /[./]/.test(typeof pattern === "string" ? pattern : pattern.regex)
        run.emit({
          action: "switchTab",
          [isUrl ? "url" : "title"]: isUrl && typeof match === "string" ? { regex: `${quoted(match)}` } : pattern
        })
        view.arrive(undefined)
      },
      uploadFile: (path) => new Host("a file").define("%upload", path),
      saveScreenshot: () => void run.emit({ action: "screenshot" }),
      addCommand: (name, work, isOfElements) => {
        if (!isOfElements) browser.define(fixedText(run, name, "A command's name"), named(work, name))
      },
      overwriteCommand: () => unsupported("A command is overwritten"),
      ...ignored("setTimeout debug")
    },
    {
      fields: {
        ...each("isMobile isIOS isAndroid", () => () => false),
        options: () => config,
        capabilities: () => record({ browserName: "chrome" })
      }
    }
  )
  const mocha = mochaGlobals(spec)
  const own = {
    browser,
    driver: browser,
    expect: expectOf(run, browser),
    $: fn((it) => find.$?.(it)),
    $$: fn((it) => find.$$?.(it))
  }
  const Key = new Host("Key", { get: (name) => (webDriverKey(name) ? { value: webDriverKey(name) } : undefined) })
  return {
    globals: { ...mocha, ...own },
    packageOf: (name) =>
      /^(@wdio\/globals|expect-webdriverio)$/.test(name)
        ? record(own)
        : name === "webdriverio"
          ? record({ Key })
          : isMochaPackage(name)
            ? record(mocha)
            : undefined,
    prepare: () => {
      const path = files.nearest(spec.path, /^wdio[\w.-]*\.conf\.[cm]?[jt]s$/)
      const exported = path && spec.load(path)
      config = isRecord(exported) ? (member(run, exported, "config") ?? exported) : undefined
      if (!isRecord(config)) config = undefined
      return baseUrl()
    },
    perform: (test, stage) => {
      view = new Browser(run)
      promptText = undefined
      const waitMs = milliseconds(run, option(run, config, "waitforTimeout")) ?? 5000
      Object.assign(stage.fields, { expectTimeoutMs: waitMs, actionTimeoutMs: waitMs })
      for (const hook of ["before", "beforeTest"]
        .flatMap((name) => [option(run, config, name)].flat())
        .filter(isCallable))
        stage.call(hook, [record({ title: test.title }), [], browser])
      performMocha(spec, test, stage)
    }
  }
}

export const convertWebdriverIo = codeConverter({
  name: "webdriverio",
  sign: /["']@wdio\/|\bbrowser\.(url|pause|waitUntil|execute)\(|(await|return) (expect\()?\$\$?\(/,
  open
})
