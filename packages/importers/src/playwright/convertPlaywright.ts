import { codeConverter } from "../code/codeConverter.ts"
import { awaited, call } from "../code/language/calls.ts"
import { truth } from "../code/language/control.ts"
import { fieldsOf, itemsOf, member, milliseconds, option } from "../code/language/members.ts"
import { percySnapshot } from "../code/page/actions.ts"
import type { Dialect, Spec, Stage } from "../code/suite/Framework.ts"
import { type Block, type HookKind, hooksOf, lineage, settingOf } from "../code/suite/Suite.ts"
import {
  api,
  each,
  fn,
  type Host,
  ignored,
  isCallable,
  isPrimitive,
  isRecord,
  record,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { expectOf } from "./expect.ts"
import { type Fixture, fixturesIn, wantedBy } from "./fixtures.ts"
import { devices } from "./options.ts"
import { provideFixtures, type Running, urlIn } from "./provideFixtures.ts"
import { newRequestContext } from "./requests.ts"

const usePrefix = "use."

const open = (spec: Spec): Dialect => {
  const { run, suite, files } = spec
  const fixturesOf = new WeakMap<object, ReadonlyArray<Fixture>>()
  let configs: Array<Value> = []
  let running: Running | undefined
  const expect = expectOf(run, () => running?.pages)
  const setting = (read: (config: Value) => Value) => configs.map(read).findLast((it) => it !== undefined)
  const configUrl = () =>
    urlIn(
      spec,
      setting((it) => option(run, option(run, it, "use"), "baseURL"))
    )

  /** `test.skip(condition)`, in a test or beside it. */
  const skip = (mode: string, args: Array<Value>) => {
    const [given = true] = args.length === 0 ? [] : [args[0] ?? false]
    const holds = truth(
      run,
      isCallable(given) ? call(run, given, [record({ browserName: "chromium", isMobile: false })]) : run.fixed(given)
    )
    if (holds === false) return
    const reason = `Marked ${mode} in ${run.source}`
    if (holds !== true || run.nesting > 0) unsupported("A test is skipped under a condition that varies")
    else if (running) running.stage.fields.skip = reason
    else suite.current.skip = reason
  }
  const setLimit = (time: Value) => {
    if (running) running.stage.fields.timeoutMs = milliseconds(run, time) || 3_600_000
    else suite.current.settings.push(["timeout", time])
  }
  const modifiers = {
    ...each(
      "skip fixme",
      (mode) =>
        (...args: Array<Value>) =>
          skip(mode, args)
    ),
    fail: () => unsupported("A test is expected to fail"),
    setTimeout: setLimit,
    slow: () => setLimit(3 * (running?.stage.fields.timeoutMs ?? 60_000))
  }

  const testOf = (fixtures: ReadonlyArray<Fixture>): Host => {
    const split = ([title, ...rest]: Array<Value>) => ({
      title,
      work: rest.at(-1),
      settings: fieldsOf(run, rest.length > 1 ? rest[0] : undefined)
    })
    const declare =
      (mode?: string) =>
      (...args: Array<Value>) => {
        const { title, work, settings } = split(args)
        fixturesOf.set(suite.test(title, work, mode, settings), fixtures)
      }
    const describer = (mode?: string): Host =>
      api(
        "test.describe",
        { configure: (options) => void suite.current.settings.push(...fieldsOf(run, options)) },
        {
          call: (args) => {
            const { title, work, settings } = split(args.length === 1 ? [undefined, ...args] : args)
            return suite.describe(title, work, mode, settings)
          },
          fields: {
            ...each("only skip fixme", (name) => () => describer(name)),
            ...each("serial parallel", () => () => describer(mode))
          }
        }
      )
    const hook =
      (kind: HookKind) =>
      (...args: Array<Value>) =>
        suite.hook(kind, args.at(-1))
    const declareOr =
      (mode: "skip" | "fixme" | "fail") =>
      (...args: Array<Value>) => {
        if (args.length < 2 || !isCallable(args.at(-1))) return mode === "fail" ? modifiers.fail() : skip(mode, args)
        declare(mode === "fail" ? undefined : mode)(...args)
        return mode === "fail" ? suite.lose("A test is expected to fail", suite.tests.at(-1)) : undefined
      }
    const test = api(
      "test",
      {
        ...modifiers,
        ...{ only: declare("only"), skip: declareOr("skip"), fixme: declareOr("fixme"), fail: declareOr("fail") },
        ...{
          beforeAll: hook("beforeAll"),
          beforeEach: hook("beforeEach"),
          afterEach: hook("afterEach"),
          afterAll: hook("afterAll")
        },
        use: (options) =>
          void suite.current.settings.push(
            ...fieldsOf(run, options).map(([key, it]) => [usePrefix + key, it] as const)
          ),
        extend: (more) => testOf([...fixtures, ...fixturesIn(run, fieldsOf(run, more))]),
        step: (_, work) => awaited(run, call(run, work, [sink("a step")])),
        info: () => running?.info
      },
      { call: (args) => void declare()(...args), fields: { describe: () => describer(), expect: () => expect } }
    )
    fixturesOf.set(test, fixtures)
    return test
  }

  const test = testOf([])
  const library = record({
    default: test,
    test,
    expect,
    devices,
    defineConfig: fn((...parts) => record(Object.fromEntries(parts.flatMap((it) => fieldsOf(run, it))))),
    mergeTests: fn((...tests) =>
      testOf([
        ...new Set(
          tests.flatMap(
            (it) => (!isPrimitive(it) && fixturesOf.get(it)) || unsupported("A test that is merged is not known")
          )
        )
      ])
    ),
    mergeExpects: fn(() => expect),
    request: api("request", { newContext: (options) => newRequestContext(run, configUrl(), options) })
  })

  const perform = (block: Block, stage: Stage) => {
    const titlePath = [files.nameOf(spec.path), ...lineage(block).flatMap((it) => it.title ?? [])]
    const given = {
      title: block.title,
      titlePath,
      retry: 0,
      workerIndex: 0,
      parallelIndex: 0,
      repeatEachIndex: 0,
      status: "passed",
      expectedStatus: "passed"
    }
    const project = record({
      name: setting((it) => option(run, it, "name")) ?? "",
      use: setting((it) => option(run, it, "use"))
    })
    const info = api("testInfo", { ...modifiers, ...ignored("attach") })
    for (const [key, value] of Object.entries({ ...given, project, annotations: [], attachments: [], timeout: 30_000 }))
      info.define(key, value)
    const state: Running = { stage, info }
    running = state
    const tags = lineage(block).flatMap((it) => [
      ...(it.title?.match(/@[\w:-]+/g) ?? []),
      ...it.settings.flatMap(([key, tag]) => (key === "tag" ? [tag].flat() : []))
    ])
    const names = [...new Set(tags.map((it) => `${it}`.replace(/^@/, "")))]
    Object.assign(stage.fields, {
      tags: names.filter((it) => !it.startsWith("rule:")),
      rules: names.some((it) => it.startsWith("rule:"))
        ? names.flatMap((it) => /^rule:(.+)/.exec(it)?.[1] ?? [])
        : undefined,
      timeoutMs:
        milliseconds(run, settingOf(block, "timeout") ?? setting((it) => option(run, it, "timeout"))) || undefined,
      expectTimeoutMs: milliseconds(
        run,
        setting((it) => option(run, option(run, it, "expect"), "timeout"))
      )
    })

    const declared = fixturesOf.get(block) ?? []
    const overrides = lineage(block).flatMap((it) =>
      it.settings.flatMap(([key, value]) =>
        key.startsWith(usePrefix) ? [[key.slice(usePrefix.length), value] as const] : []
      )
    )
    const ofConfig = fixturesIn(
      run,
      configs.flatMap((it) => fieldsOf(run, option(run, it, "use")))
    )
    // The config sets options, and gives way to a fixture of the same name.
    const isOption = ({ name }: Fixture) => !declared.some((it) => it.name === name && isCallable(it.value))
    const fixtures = [...ofConfig, ...declared, ...ofConfig.filter(isOption), ...fixturesIn(run, overrides)]
    const need = provideFixtures(spec, state, fixtures, library)
    const [before, after] = [hooksOf(block, "before"), hooksOf(block, "after")]
    const wanted = [
      ...fixtures.filter((it) => it.isAuto).map((it) => it.name),
      ...[...before, block.body, ...after].flatMap(wantedBy)
    ]
    need([...new Set(wanted)], (values) => {
      const args = () => [record(values), info]
      for (const hook of before) stage.call(hook, args())
      stage.body(() => stage.call(block.body, args()))
      for (const hook of after) stage.call(hook, args())
    })
  }

  return {
    globals: {},
    packageOf: (name) =>
      /^(@playwright\/test|playwright\/test)$/.test(name)
        ? library
        : name === "@percy/playwright"
          ? fn((_, title) => percySnapshot(spec, title))
          : undefined,
    perform,
    prepare: () => {
      const path = files.nearest(spec.path, /^playwright[\w.-]*\.config\.[cm]?[jt]s$/)
      const config = path && spec.load(path)
      if (config instanceof Unknown) spec.note(`The config is not followed: ${config.reason}`)
      if (!isRecord(config)) return undefined
      const projects = member(run, config, "projects")
      // A project that others depend on only sets things up.
      const listed = Array.isArray(projects) ? itemsOf(run, projects).filter(isRecord) : []
      const helpers = listed.flatMap((it) =>
        [member(run, it, "dependencies") ?? [], member(run, it, "teardown") ?? []].flat()
      )
      const isSetup = /\.(setup|teardown)\.\w+$/.test(spec.path)
      configs = [config, listed.find((it) => helpers.includes(member(run, it, "name")) === isSetup)]
      if (member(run, config, "globalSetup"))
        spec.note("The global set-up is not imported", `${files.nameOf(`${path}`)}:1`)
      return configUrl()
    }
  }
}

export const convertPlaywright = codeConverter({
  name: "playwright",
  sign: /["'](@playwright\/test|playwright\/test)["']|async\s*\(\s*\{[^}]*\bpage\b[^}]*\}\s*(,\s*\w+\s*)?\)\s*=>/,
  open
})
