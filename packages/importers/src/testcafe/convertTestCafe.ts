import { dirname, resolve } from "node:path"
import { expectValue } from "../code/assertion/expectations.ts"
import { codeConverter } from "../code/codeConverter.ts"
import { call } from "../code/language/calls.ts"
import { named } from "../code/language/classes.ts"
import { fixedNumber, fixedText, itemsOf, member, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { perform } from "../code/page/actions.ts"
import { Browser } from "../code/page/Browser.ts"
import { consoleEvents } from "../code/page/listeners.ts"
import { bodyOf } from "../code/page/network.ts"
import { pageCode } from "../code/page/pageCode.ts"
import { documentOf, readPage } from "../code/page/targets.ts"
import type { Dialect, Spec } from "../code/suite/Framework.ts"
import { generousTimeoutMs } from "../code/suite/mocha.ts"
import { type Block, lineage, settingOf } from "../code/suite/Suite.ts"
import { concat, js } from "../code/value/residual.ts"
import {
  api,
  Dynamic,
  each,
  fn,
  Host,
  isRecord,
  Obj,
  record,
  refuse,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { type Controlling, controllerOf } from "./controller.ts"
import { reactScript } from "./react.ts"
import { clientCode, finderOf, live, reactFinder, selectorOf, selectorTimeoutMs } from "./selectors.ts"

const settingNames =
  "page before after beforeEach afterEach meta requestHooks clientScripts httpAuth skipJsErrors timeouts"

const open = (spec: Spec): Dialect => {
  const { run, suite, files } = spec
  const file = suite.current
  let config: Value
  let usesReact = false
  let hasPage = false
  /** A file beside the spec is served by whatever serves the repository. */
  const urlOf = (url: Value) => {
    const base = option(run, config, "baseUrl")
    if (typeof url !== "string" || /^[a-z]+:\/\//i.test(url) || url === "about:blank") return run.syntax(url, "url")
    if (!/^[./]/.test(url)) return run.text(`http://${url}`)
    if (typeof base === "string" && URL.canParse(base)) return run.text(new URL(url, base).href)
    const local = url.startsWith(".") && files.locate(resolve(dirname(spec.path), url))
    return run.text(local ? `/${files.nameOf(local)}` : url)
  }
  const goto = (url: string) => {
    cafe.view.go({ action: "goto", url })
    hasPage = true
  }
  const cafe: Controlling = { ...spec, view: new Browser(run), contexts: new Obj(), open: (url) => goto(urlOf(url)) }
  const t = controllerOf(cafe)
  /** A call's argument, or the text of a tagged template. */
  const textOf = ([first, ...values]: Array<Value>) =>
    Array.isArray(first) ? concat(...first.flatMap((it, at) => (at < values.length ? [it, values[at]] : [it]))) : first

  /** `fixture` and `test` take their settings before or after they are called. */
  const declarer = (kind: "fixture" | "test", mode?: string, settings: Block["settings"] = [], block?: Block): Host => {
    const set =
      (name: string) =>
      (...args: Array<Value>) => {
        const setting = [name, name === "page" ? textOf(args) : args.flat()] as const
        block?.settings.push(setting)
        return declarer(kind, mode, [...settings, setting], block)
      }
    const mark = (name: string) => () => {
      if (block) Object.assign(block, name === "only" ? { isOnly: true } : { skip: `Marked skip in ${run.source}` })
      return declarer(kind, name, settings, block)
    }
    return api(kind, each(settingNames, set), {
      fields: {
        ...each("skip only", mark),
        ...each(
          "disablePageCaching disablePageReloads disableConcurrency",
          () => () => declarer(kind, mode, settings, block)
        )
      },
      call: (args) => {
        if (kind === "test") return declarer(kind, mode, settings, suite.test(args[0], args[1], mode, settings))
        suite.current = suite.open(file, textOf(args), mode)
        suite.current.settings.push(...settings)
        return declarer(kind, mode, settings, suite.current)
      }
    })
  }

  const clientFunction = (work: Value, options: Value): Host =>
    api(
      "ClientFunction",
      { with: (more) => clientFunction(work, option(run, more, "dependencies") ? more : options) },
      {
        call: (args) => {
          const code = `${clientCode(run, work, option(run, options, "dependencies"))}(${args.map((it) => pageCode(run, it)).join(", ")})`
          const read = () => run.evaluate({ target: documentOf(cafe.view.frame), code })
          return live(read)
        }
      }
    )
  /** Each test logs in anew, and then goes back to where it was. */
  const role = ([url, logIn, options]: Array<Value>) =>
    new Host("Role").define(
      "%use",
      fn(() => {
        const before =
          hasPage && !optionsOf(run, options, "preserveUrl").flag("preserveUrl") ? readPage(run, "url") : undefined
        if (hasPage) perform(run, "localStorage.clear()\nsessionStorage.clear()")
        run.emit({ action: "clearCookies" })
        if (url !== undefined) cafe.open(url)
        if (logIn !== undefined) call(run, named(logIn, "logIn"), [t])
        if (before) goto(run.text(before))
      })
    )
  const mockOf = (stubs: Array<Value>): Host =>
    api("RequestMock", {
      onRequestTo: (filter) => api("RequestMock", { respond: (...answer) => mockOf([...stubs, [filter, ...answer]]) })
    }).define("%stubs", stubs)
  const addHook = (hook: Value) => {
    if (!(hook instanceof Host) || !hook.cells.has("%stubs")) refuse(hook, "A request hook")
    for (const stub of itemsOf(run, member(run, hook, "%stubs"))) {
      const [filter, body, status, headers] = itemsOf(run, stub)
      const { get } = optionsOf(run, isRecord(filter) ? filter : record({ url: filter }), "url method")
      const method = get("method") === undefined ? undefined : run.text(get("method"))
      run.emit({
        action: "stub",
        url: run.pattern(get("url")),
        method,
        status: status === undefined ? undefined : fixedNumber(run, status),
        headers: run.texts(headers),
        ...bodyOf(run, body)
      })
    }
  }
  const addScript = (script: Value) => {
    const { get } = optionsOf(run, isRecord(script) ? script : record({ path: script }), "path content")
    const text =
      get("content") ?? files.text(resolve(dirname(spec.path), fixedText(run, get("path"), "A script's path")))
    run.emit({ ...run.script({ code: js`(0, eval)(${text})` }, true), onLoad: true })
  }
  t.define(
    "addRequestHooks",
    fn((...hooks) => hooks.flat().map(addHook) && t)
  )
  const both = (name: string, make: (args: Array<Value>) => Value) => new Host(name, { call: make, construct: make })
  const globals = { fixture: declarer("fixture"), test: declarer("test") }
  const library = record({
    ...globals,
    t,
    Selector: both("Selector", ([given, options]) =>
      selectorOf(cafe, finderOf(cafe, given, options), false, (args) => finderOf(cafe, given, options, args))
    ),
    ClientFunction: both("ClientFunction", ([work, options]) => clientFunction(work, options)),
    Role: both("Role", role).define(
      "anonymous",
      fn(() => role([]))
    ),
    RequestMock: both("RequestMock", () => mockOf([]))
  })
  library.proto = new Unknown("Request loggers and custom hooks have no counterpart in steps")
  const react = record({
    ReactSelector: fn((names) => selectorOf(cafe, reactFinder(cafe, js`veraReact.find(veraReact.roots(), ${names})`))),
    waitForReact: fn(
      (time) =>
        void run.emit({
          ...run.script({ code: "veraReact.roots().length > 0" }),
          expect: true,
          timeoutMs: milliseconds(run, time) ?? selectorTimeoutMs
        })
    )
  })

  return {
    globals,
    packageOf: (name) => {
      usesReact ||= name === "testcafe-react-selectors"
      return name === "testcafe" ? library : name === "testcafe-react-selectors" ? react : undefined
    },
    prepare: () => {
      const path = files.nearest(spec.path, /^\.testcaferc\.(json|c?js)$/)
      config = path && spec.load(path)
      if (!isRecord(config)) config = undefined
      const base = option(run, config, "baseUrl")
      return typeof base === "string" && /^https?:/.test(base) ? base : undefined
    },
    perform: (test, stage) => {
      const [ctx, fixtureCtx] = [
        new Obj(),
        new Obj(new Unknown("A value of the fixture's context is set by an earlier test"))
      ]
      Object.assign(cafe, { view: new Browser(run), contexts: record({ ctx, fixtureCtx }) })
      hasPage = false
      const fixture = test.parent ?? file
      const all = (name: string) =>
        [
          option(run, config, name) ?? [],
          ...lineage(test).flatMap((it) => it.settings.flatMap(([key, value]) => (key === name ? [value] : [])))
        ].flat()
      const hook = (block: Block, name: string) => [block.settings.findLast(([key]) => key === name)?.[1]].flat()[0]
      const shared = (when: string) => option(run, option(run, option(run, config, "hooks"), "test"), when)
      const callHook = (work: Value, given: Value) => work !== undefined && stage.call(work, [given])
      const withEach = (name: string, work: (it: Value) => void) =>
        all(name).map((it) => stage.call(fn(() => work(it))))
      Object.assign(stage.fields, {
        timeoutMs: generousTimeoutMs,
        expectTimeoutMs: milliseconds(run, option(run, config, "assertionTimeout")) ?? 3000,
        actionTimeoutMs: milliseconds(run, option(run, config, "selectorTimeout")) ?? selectorTimeoutMs
      })
      callHook(hook(fixture, "before"), fixtureCtx)
      if (usesReact) run.emit({ action: "script", code: reactScript, onLoad: true })
      withEach("httpAuth", () => unsupported("HTTP authentication of a page has no counterpart in steps"))
      withEach("requestHooks", addHook)
      withEach("clientScripts", addScript)
      const page = settingOf(test, "page") ?? option(run, config, "baseUrl")
      callHook(page === undefined ? undefined : fn(() => cafe.open(page)), t)
      for (const work of [shared("before"), hook(test, "before") ?? hook(fixture, "beforeEach")]) callHook(work, t)
      // An error that the app does not catch fails a test.
      const [forgives = true] = [settingOf(test, "skipJsErrors") ?? option(run, config, "skipJsErrors") ?? false].flat()
      if (typeof forgives !== "boolean") run.lose("Only some of the page's errors are forgiven")
      if (!forgives)
        run.atEnd(
          () =>
            hasPage &&
            expectValue(run, new Dynamic(js`${consoleEvents(run, true)}.map((it) => it.message)`), { equals: [] })
        )
      stage.body(() => stage.call(test.body, [t]))
      for (const work of [hook(test, "after") ?? hook(fixture, "afterEach"), shared("after")]) callHook(work, t)
      callHook(hook(fixture, "after"), fixtureCtx)
    }
  }
}

export const convertTestCafe = codeConverter({
  name: "testcafe",
  sign: /^\s*fixture(\.\w+)*\s*[`(]|["']testcafe["']/m,
  open
})
