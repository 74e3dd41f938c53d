import { dirname, join, resolve } from "node:path"
import { chaiAssert, chaiExpect } from "../code/assertion/chai.ts"
import { expectValue } from "../code/assertion/expectations.ts"
import { codeConverter } from "../code/codeConverter.ts"
import { call, invoke } from "../code/language/calls.ts"
import { named } from "../code/language/classes.ts"
import { guarded } from "../code/language/expressions.ts"
import { fieldsOf, fixedNumber, fixedText, member, milliseconds, option, setMember } from "../code/language/members.ts"
import { binary, logical } from "../code/language/operators.ts"
import { bufferType } from "../code/library/globals.ts"
import { lodashOf } from "../code/library/lodash.ts"
import { consoleEvents, listenBlindly, listenToDialog } from "../code/page/listeners.ts"
import type { Dialect, Spec } from "../code/suite/Framework.ts"
import { mochaContext, mochaGlobals, performMocha } from "../code/suite/mocha.ts"
import { lineage } from "../code/suite/Suite.ts"
import { fromPlain } from "../code/value/residual.ts"
import {
  api,
  each,
  fn,
  Getter,
  Host,
  isPrimitive,
  isRecord,
  lookUp,
  type Methods,
  Obj,
  record,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { type Cy, chainOf, fixed, TestState, yieldOf } from "./Chain.ts"
import { jQueryOf, jQueryPlugin, matchesOf } from "./jquery.ts"
import { networkCommands } from "./networkCommands.ts"
import { inWindow, pageCommands } from "./pageCommands.ts"
import { sizzle } from "./sizzle.ts"

const defaults = {
  baseUrl: null,
  viewportWidth: 1000,
  viewportHeight: 660,
  defaultCommandTimeout: 4000,
  requestTimeout: 5000,
  responseTimeout: 30_000,
  pageLoadTimeout: 60_000,
  fixturesFolder: "cypress/fixtures"
}
const endings = ["", ".json", ".js", ".ts", ".txt", ".html", ".csv"]

const open = (spec: Spec): Dialect => {
  const { run, files } = spec
  const config = record(defaults)
  config.proto = new Unknown("A setting of Cypress is not known")
  const [env, handlers] = [new Obj(), record({ errors: [], dialogs: [] })]
  const added = new Map<string, { work: Value; subject: Value }>()
  const overwritten = new Map<string, Value>()
  const baseUrl = () => {
    const url = run.fixed(member(run, config, "baseUrl"))
    return typeof url === "string" && URL.canParse(url) ? url : undefined
  }
  const command: Cy["command"] = (name, subject, child) => {
    const own = added.get(name)
    const callOwn = (work: Value, args: Array<Value>) =>
      chainOf(
        cy,
        yieldOf(cy, () => call(run, work, args, cy.state.context), fixed(undefined))
      )
    const original: Methods[string] | undefined = own
      ? (...args) => callOwn(own.work, own.subject ? [subject?.read(), ...args] : args)
      : (child ?? lookUp(parents, name))
    const replacement = overwritten.get(name)
    if (!replacement || !original) return original
    const takesSubject = own ? Boolean(own.subject) : (child !== undefined && name !== "wait") || name === "contains"
    const inner = fn((...args) => original(...(takesSubject ? args.slice(1) : args)))
    return (...args) => callOwn(replacement, [inner, ...(takesSubject ? [subject?.read()] : []), ...args])
  }
  const cy: Cy = { ...spec, state: new TestState(new Obj()), folder: files.root, command }

  const fileAt = (folder: string, name: Value) => {
    const path = resolve(cy.folder, folder, fixedText(run, name, "A file's name"))
    const found = endings.map((it) => files.locate(path + it)).find(Boolean) ?? path
    return found.endsWith(".json")
      ? fromPlain(files.json(found))
      : /\.[jt]s$/.test(found)
        ? spec.load(found)
        : files.text(found)
  }
  const fixture = (name: Value) =>
    fileAt(fixedText(run, member(run, config, "fixturesFolder"), "The folder of fixtures"), name)
  const answerDialogs = (event: string, handler: Value) => {
    const result = listenToDialog(run, handler, (message) => message)
    if (!isPrimitive(result) && !(result instanceof Host)) unsupported("A handler answers dialogs by their message")
    if (event !== "window:confirm") return
    run.emit({ action: "dialog", accept: result !== false, always: true })
    cy.state.answersDialogs = true
  }
  const listen = (event: Value, handler: Value) => {
    const name = fixedText(run, event, "An event's name")
    if (name === "uncaught:exception") invoke(run, member(run, handlers, "errors"), "push", [handler])
    else if (name === "fail") unsupported("A handler decides which failures count")
    else if (!/^window:(alert|confirm)$/.test(name)) listenBlindly(run, name, handler)
    else if (run.isDeclaring) invoke(run, member(run, handlers, "dialogs"), "push", [[name, handler]])
    else answerDialogs(name, handler)
  }
  const listeners = each("on once", () => (event: Value, handler: Value) => {
    if (!run.isDeclaring) return listen(event, handler)
    // Without a test to lose it in, a handler that is not understood must still make the file's tests incomplete.
    return guarded(run, () => void listen(event, handler)) instanceof Unknown
      ? spec.suite.lose(`A handler of "${event}" has no counterpart in steps`)
      : undefined
  })
  const parents: Methods = {
    ...pageCommands(cy, baseUrl),
    ...networkCommands(cy, baseUrl, fixture),
    ...listeners,
    fixture: (name, encoding) =>
      chainOf(
        cy,
        fixed(
          encoding === undefined || /^utf-?8$/.test(`${encoding}`)
            ? fixture(name)
            : unsupported("A fixture is read as bytes")
        )
      ),
    env: (names) => chainOf(cy, fixed(record(Object.fromEntries([names].flat().map((it) => [`${it}`, envValue(it)])))))
  }

  /** The config's value is the default of a variable of that name. */
  const envValue = (key: Value): Value => {
    const name = fixedText(run, key, "A variable's name")
    const given = member(run, env, name)
    if (given === undefined) return run.env(name)
    return typeof given === "string" && !written.has(name) ? logical(run, "||", run.env(name), () => given) : given
  }
  const written = new Set<string>()
  const accessorOf =
    (store: Obj, read: (key: Value) => Value) =>
    (...args: Array<Value>) => {
      const [key, value] = args
      if (args.length === 0) return store
      if (args.length === 1 && !isRecord(key)) return read(key)
      for (const [name, it] of isRecord(key) ? fieldsOf(run, key) : [[fixedText(run, key, "A name"), value] as const]) {
        if (store === env) written.add(name)
        setMember(run, store, name, it)
      }
      return undefined
    }
  const jQuery = (given: Value) => jQueryOf(run, matchesOf(run, given) ?? { target: sizzle(run, given, {}) })
  const add = (name: Value, ...rest: Array<Value>) =>
    void added.set(fixedText(run, name, "A command's name"), {
      work: named(rest.at(-1), name),
      subject: option(run, rest.length > 1 ? rest[0] : undefined, "prevSubject")
    })
  const Commands = api("Cypress.Commands", {
    add,
    addAll: (...args) =>
      fieldsOf(run, args.at(-1)).forEach(([name, work]) => void add(name, ...args.slice(0, -1), work)),
    overwrite: (name, work) => void overwritten.set(fixedText(run, name, "A command's name"), work),
    overwriteQuery: (name) => void overwritten.set(`${name}`, new Unknown(`The query "${name}" is overwritten`))
  })
  const Cypress = api(
    "Cypress",
    {
      ...listeners,
      ...each("env expose", () => accessorOf(env, envValue)),
      config: accessorOf(config, (key) => member(run, config, key)),
      isBrowser: (name) =>
        typeof name === "string"
          ? /^(chrom\w+|!firefox|!webkit)$/i.test(name)
          : unsupported("A browser is asked for by its traits"),
      $: jQuery
    },
    {
      fields: {
        ...each("log Cookies Screenshot SelectorPlayground ElementSelector", (name) => () => sink(name)),
        Commands: () => Commands,
        _: () => lodashOf(run),
        Buffer: bufferType,
        browser: () => record({ name: "chrome", family: "chromium", isHeadless: true, isHeaded: false }),
        currentTest: () => member(run, cy.state.context, "currentTest"),
        Keyboard: () =>
          record({
            Keys: new Host("Keys", {
              get: (name) => ({
                value:
                  (/^(UP|DOWN|LEFT|RIGHT)$/.test(name) ? "Arrow" : "") + name.charAt(0) + name.slice(1).toLowerCase()
              })
            })
          }),
        testingType: () => "e2e"
      }
    }
  )
  const start = new Host("cy", {
    get: (name) => {
      const method = command(name, undefined, undefined)
      return method && { value: fn((...args) => method(...args), `cy.${name}`) }
    }
  })
  const ofWindow = (code: string) => new Getter(() => inWindow(cy, code, baseUrl()))
  const storages = each("localStorage sessionStorage", ofWindow)

  /** An error that the app does not catch fails a test, unless a handler returns false for it. */
  const expectNoErrors = () => {
    const forgives = (error: Value) =>
      [member(run, handlers, "errors")]
        .flat()
        .reduce<Value>(
          (all, it) =>
            logical(run, "||", all, () => binary(run, "===", call(run, it, [error, sink("the test")]), false)),
          false
        )
    const kept = invoke(run, consoleEvents(run, true), "filter", [
      fn((error) => binary(run, "===", forgives(error), false))
    ])
    expectValue(run, invoke(run, kept, "map", [fn((error) => member(run, error, "message"))]), { equals: [] })
  }

  return {
    globals: {
      ...mochaGlobals(spec),
      ...storages,
      cy: start,
      Cypress,
      expect: fn((actual) => chaiExpect(run, actual, jQueryPlugin(run))),
      assert: chaiAssert(run),
      chai: api("chai", { use: () => undefined }, { fields: { config: () => sink("config") } }),
      window: Object.entries(storages).reduce(
        (all, [key, it]) => all.define(key, it),
        new Host("The spec's own window")
      )
    },
    packageOf: (name) => (name === "cypress" ? record({ defineConfig: fn((it) => it) }) : undefined),
    prepare: () => {
      const path = files.nearest(spec.path, /^cypress(\.config\.[cm]?[jt]s|\.json)$/)
      const given = path && spec.load(path)
      cy.folder = path ? dirname(path) : (/^(.*)[/\\]cypress[/\\]/.exec(spec.path)?.[1] ?? files.root)
      if (given instanceof Unknown) spec.note(`The config is not followed: ${given.reason}`)
      const layers = isRecord(given) ? [given, member(run, given, "e2e")].filter(isRecord) : []
      const ownEnv = files.locate(join(cy.folder, "cypress.env.json"))
      for (const [key, value] of layers.flatMap((it) => fieldsOf(run, it))) config.define(key, value)
      for (const [key, value] of [...layers.map((it) => member(run, it, "env")), ownEnv && spec.load(ownEnv)]
        .filter(isRecord)
        .flatMap((it) => fieldsOf(run, it)))
        env.define(key, value)
      const support = member(run, config, "supportFile")
      const stems =
        support === false
          ? []
          : typeof support === "string"
            ? [support]
            : ["cypress/support/e2e", "cypress/support/index"]
      const found = stems
        .flatMap((stem) => ["", ".ts", ".js", ".tsx", ".jsx"].map((it) => files.locate(resolve(cy.folder, stem + it))))
        .find(Boolean)
      if (found) spec.load(found)
      return baseUrl()
    },
    perform: (test, stage) => {
      cy.state = new TestState(mochaContext(spec, test, stage))
      for (const [key, value] of lineage(test).flatMap((it) => it.settings)) {
        if (key === "env") for (const [name, it] of fieldsOf(run, value)) setMember(run, env, name, it)
        else setMember(run, config, key, value)
      }
      const [width, height] = ["viewportWidth", "viewportHeight"].map((key) =>
        fixedNumber(run, member(run, config, key))
      )
      const waitMs = milliseconds(run, member(run, config, "defaultCommandTimeout"))
      Object.assign(stage.fields, {
        emulate: { viewport: { width, height } },
        expectTimeoutMs: waitMs,
        actionTimeoutMs: waitMs
      })
      for (const it of [member(run, handlers, "dialogs")].flat())
        guarded(run, () => void answerDialogs(`${member(run, it, 0)}`, member(run, it, 1)))
      run.atEnd(() => cy.state.hasPage && expectNoErrors())
      performMocha(spec, test, stage, cy.state.context)
    }
  }
}

export const convertCypress = codeConverter({
  name: "cypress",
  sign: /\b(cy\s*\.\w+\(|Cypress\.\w)/,
  paths: /\.cy\.\w+$|(^|\/)cypress\/(e2e|integration)\//,
  open
})
