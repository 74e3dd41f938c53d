import { dirname, resolve } from "node:path"
import { expectPage, expectTrue } from "../code/assertion/expectations.ts"
import { call } from "../code/language/calls.ts"
import { retrying } from "../code/language/control.ts"
import { fixedText, itemsOf, member, option, optionsOf } from "../code/language/members.ts"
import { pause } from "../code/library/globals.ts"
import { callInPage, perform, resize } from "../code/page/actions.ts"
import { Browser } from "../code/page/Browser.ts"
import { isIdle, listenBlindly, listenToConsole, listenToDialog } from "../code/page/listeners.ts"
import { pageCode } from "../code/page/pageCode.ts"
import { firstOf, readPage } from "../code/page/targets.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { codeOf, flag, js, regexIn } from "../code/value/residual.ts"
import {
  api,
  Closure,
  Dynamic,
  each,
  type Host,
  ignored,
  isCallable,
  isRecord,
  type Methods,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { actions, filesOf } from "./actions.ts"
import { globToRegex } from "./globToRegex.ts"
import { inputDevices } from "./inputDevices.ts"
import { finders, functionCode, locatorOf, oneOf, patientMs, selectorOf, type Tab, turning } from "./locators.ts"
import { addRoute, pending, requestContextOf, urlOf, waitForExchange } from "./requests.ts"

const loadStates = ["domcontentloaded", "load", "networkidle"] as const

/** The pages of one test, and the context that holds them. */
export class Pages {
  readonly context: Host
  readonly opened: Array<Host> = []
  private readonly browser: Browser
  private readonly tabs = new WeakMap<object, Tab>()

  constructor(
    private readonly spec: Spec,
    readonly baseUrl: string | undefined,
    readonly request: Host = requestContextOf(spec.run, baseUrl)
  ) {
    const { run } = spec
    this.browser = new Browser(run)
    const cookie = (it: Value) =>
      void run.emit({
        action: "setCookie",
        name: run.text(member(run, it, "name")),
        value: run.text(member(run, it, "value"))
      })
    this.context = api(
      "context",
      {
        ...this.shared(),
        newPage: () => this.newPage(),
        pages: () => [...this.opened],
        cookies: () => readPage(run, "cookies"),
        addCookies: (cookies) => itemsOf(run, cookies).forEach(cookie),
        clearCookies: (options) => {
          const name = optionsOf(run, options, "name").get("name")
          run.emit({ action: "clearCookies", name: name === undefined ? undefined : run.text(name) })
        },
        grantPermissions: (names) =>
          void run.emit({ action: "permissions", grant: itemsOf(run, names).map((it) => run.text(it)) }),
        storageState: () =>
          unsupported("A saved session is a role in Vera: capture one with `vera-agent role capture`"),
        ...ignored("close")
      },
      { fields: { request: () => request, tracing: () => sink("tracing") } }
    )
  }

  tabOf(page: Value): Tab | undefined {
    return typeof page === "object" && page ? this.tabs.get(page) : undefined
  }

  newPage(): Host {
    const index = this.opened.length
    if (index > 0) {
      this.spec.run.emit({ action: "openTab" })
      this.browser.arrive(index)
    }
    return this.pageAt(index)
  }

  /** What a page and its context both have. */
  private shared(): Methods {
    const { spec } = this
    const { run, files } = spec
    const listen = (isOnce: boolean) => (event: Value, handler: Value) => {
      const name = fixedText(run, event, "An event's name")
      if (name === "console" || name === "pageerror") return listenToConsole(run, name === "pageerror", handler)
      if (name !== "dialog") return void listenBlindly(run, name, handler)
      const answer = (accept: boolean) => (text: Value) =>
        void run.emit({
          action: "dialog",
          accept,
          text: text === undefined ? undefined : run.text(text),
          always: !isOnce || undefined
        })
      return void listenToDialog(run, handler, (message) =>
        api("dialog", { accept: answer(true), dismiss: answer(false), message: () => message })
      )
    }
    const onLoad = (code: string) => void run.emit({ ...run.script({ code }, true), onLoad: true })
    return {
      ...each("on addListener", () => listen(false)),
      once: listen(true),
      route: (url, handler, options) => addRoute(spec, url, handler, options),
      addInitScript: (script, arg) => {
        if (script instanceof Closure)
          return onLoad(`${functionCode(script)}(${arg === undefined ? "" : pageCode(run, arg)})`)
        const path = isRecord(script) ? member(run, script, "path") : undefined
        const text = path
          ? files.text(resolve(dirname(spec.path), fixedText(run, path, "A script's path")))
          : isRecord(script)
            ? member(run, script, "content")
            : script
        return onLoad(js`(0, eval)(${text})`)
      },
      exposeFunction: (name, work) => {
        if (!isIdle(run, work)) unsupported("The page calls back into the test")
        onLoad(js`window[${name}] = async () => {}`)
        return perform(run, js`window[${name}] = async () => {}`)
      },
      waitForEvent: (event) => this.waitFor(fixedText(run, event, "An event's name")),
      ...ignored("setDefaultTimeout setDefaultNavigationTimeout")
    }
  }

  private waitFor(event: string): Value {
    const { run } = this.spec
    if (event === "load" || event === "domcontentloaded")
      return pending(run, "a load", () => void run.emit({ action: "wait", until: event }))
    if (event === "popup" || event === "page")
      return pending(run, "a page", () => {
        const index = this.opened.length
        this.browser.turnTo(index)
        return this.pageAt(index)
      })
    if (event === "download")
      return pending(run, "a download", () => {
        run.emit({ action: "download" })
        return api("download", { failure: () => null, ...ignored("saveAs delete") })
      })
    if (event !== "filechooser") return unsupported(`Waiting for "${event}" has no counterpart in steps`)
    return pending(run, "a file chooser", () =>
      api("fileChooser", {
        setFiles: (given) => {
          const click = run.steps.at(-1)
          const tab = this.tabOf(this.opened[0])
          if (click?.action !== "click" || !tab)
            return unsupported("Files are chosen apart from the click that asks for them")
          run.retract(click)
          return void run.emit({ action: "upload", target: click.target, files: filesOf(tab, given) })
        }
      })
    )
  }

  private pageAt(index: number): Host {
    const { run } = this.spec
    const tab: Tab = { ...this.spec, turn: () => this.browser.turnTo(index), page: () => page }
    const navigation = (options: Value) => {
      const { get, timeoutMs } = optionsOf(run, options, "waitUntil url")
      return { waitUntil: oneOf(["commit", ...loadStates], get("waitUntil")), timeoutMs }
    }
    const response = new Unknown("The response of a navigation is not kept", "inert")
    const waitForUrl = (url: Value, options: Value) => {
      const { timeoutMs = patientMs, waitUntil = "load" } = navigation(options)
      tab.turn()
      if (isCallable(url))
        retrying(run, timeoutMs, () =>
          expectTrue(run, call(run, url, [new Dynamic(js`new URL(${readPage(run, "url")})`)]))
        )
      else if (regexIn(url) || /[*{]/.test(codeOf(url)))
        expectPage(run, { url: run.pattern(regexIn(url) ? url : globToRegex(url)) }, timeoutMs)
      else expectPage(run, { url: urlOf(run, this.baseUrl, url) }, timeoutMs)
      if (waitUntil !== "commit") run.emit({ action: "wait", until: waitUntil })
    }
    const bySelector = each(
      "click dblclick hover tap check uncheck setChecked fill type press focus selectOption setInputFiles dispatchEvent textContent innerText innerHTML inputValue getAttribute isVisible isHidden isEnabled isDisabled isEditable isChecked",
      (name): Methods[string] =>
        (selector, ...rest) =>
          actions(tab, firstOf(selectorOf(tab, selector)))[name]?.(...rest)
    )
    const addTag = (tag: "script" | "style") => (options: Value) => {
      const { get } = optionsOf(run, options, "content path url type")
      const text = get("path")
        ? tab.files.text(resolve(dirname(tab.path), fixedText(run, get("path"), "A path")))
        : get("content")
      if (text === undefined) unsupported(`A ${tag} is added by its URL`)
      perform(
        run,
        js`document.head.append(Object.assign(document.createElement(${tag}), { type: ${get("type") ?? ""}, textContent: ${text} }))`
      )
    }
    const own: Methods = {
      goto: (url, options) =>
        run.emit({ action: "goto", url: urlOf(run, this.baseUrl, url), ...navigation(options) }) && response,
      reload: (options) => run.emit({ action: "reload", ...navigation(options) }) && response,
      goBack: () => run.emit({ action: "back" }) && response,
      goForward: () => run.emit({ action: "forward" }) && response,
      setContent: (html) => perform(run, js`document.open(); document.write(${html}); document.close()`),
      url: () => readPage(run, "url"),
      title: () => readPage(run, "title"),
      content: () => run.evaluate({ code: "document.documentElement.outerHTML" }, { type: "string" }),
      waitForLoadState: (state, options) =>
        void run.emit({
          action: "wait",
          until: oneOf(loadStates, state) ?? "load",
          timeoutMs: optionsOf(run, options, "").timeoutMs
        }),
      waitForFunction: (work, arg, options) => {
        const remote = callInPage(run, functionCode(work), arg === undefined ? [] : [arg])
        const { timeoutMs = patientMs } = optionsOf(run, options, "polling")
        run.emit({ ...run.script({ ...remote, code: `Boolean(await ${remote.code})` }), expect: true, timeoutMs })
        return new Unknown("What waitForFunction gives is not kept", "inert")
      },
      evaluate: (work, ...args) => run.evaluate(callInPage(run, functionCode(work), args.slice(0, 1))),
      setViewportSize: (size) => resize(run, member(run, size, "width"), member(run, size, "height")),
      viewportSize: () => run.compute("({ width: innerWidth, height: innerHeight })"),
      dragAndDrop: (from, to, options) =>
        actions(tab, firstOf(selectorOf(tab, from))).dragTo?.(locatorOf(tab, firstOf(selectorOf(tab, to))), options),
      screenshot: (options) =>
        run.emit({ action: "screenshot", fullPage: option(run, options, "fullPage") === true || undefined }) &&
        response,
      addScriptTag: addTag("script"),
      addStyleTag: addTag("style"),
      bringToFront: () => undefined
    }
    const page: Host = api(
      "page",
      {
        ...this.shared(),
        ...finders(tab, {}),
        ...bySelector,
        ...turning(tab, own),
        waitForTimeout: (time) => pause(run, time),
        waitForURL: (url, options) => pending(run, "a URL", () => void waitForUrl(url, options)),
        waitForNavigation: (options) => {
          const url = option(run, options, "url")
          if (url !== undefined) return pending(run, "a navigation", () => void waitForUrl(url, options))
          const where = () =>
            run.compute("location.href + performance.timeOrigin + history.length", { type: "string" }, "place")
          const before = where()
          return pending(run, "a navigation", () => {
            retrying(run, navigation(options).timeoutMs ?? patientMs, () =>
              expectTrue(run, flag(js`${where()} !== ${before}`))
            )
            return run.emit({ action: "wait", until: "load" }) && response
          })
        },
        waitForResponse: (match, options) => waitForExchange(run, "response", match, options),
        waitForRequest: (match, options) => waitForExchange(run, "request", match, options),
        context: () => this.context,
        mainFrame: () => page,
        close: () => {
          if (index === 0) return
          // Closing would change the numbers of the later tabs.
          if (index < this.opened.length - 1) unsupported("A tab is closed before a newer one")
          tab.turn()
          run.emit({ action: "closeTab" })
          this.opened.pop()
          this.browser.arrive(undefined)
        },
        ...ignored("pause")
      },
      { fields: { ...inputDevices(tab), request: () => this.request } }
    )
    this.tabs.set(page, tab)
    this.opened[index] = page
    return page
  }
}
