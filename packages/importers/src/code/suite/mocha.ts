import { call } from "../language/calls.ts"
import { fieldsOf, itemsOf, member, milliseconds } from "../language/members.ts"
import {
  api,
  each,
  fn,
  type Host,
  ignored,
  isCallable,
  isPrimitive,
  isRecord,
  Obj,
  record,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import type { Spec, Stage } from "./Framework.ts"
import { type Block, type HookKind, hooksOf, settingOf } from "./Suite.ts"

/** The title that Jest's `each` gives a row. */
const rowTitle = ({ run }: Spec, title: Value, row: Array<Value>) => {
  const rest = [...row]
  const show = (value: Value) => (isPrimitive(value) ? `${value}` : "…")
  return `${title}`.replace(/%[sdifjop]|\$(\w+)/g, (_, key?: string) =>
    show(key ? member(run, row[0], key) : rest.shift())
  )
}

/** `describe`, `it` and the hooks, as Mocha, Jest, Jasmine, Vitest and `node:test` all have them. */
export const mochaGlobals = (spec: Spec): Record<string, Value> => {
  const { run, suite } = spec
  const declarer = (kind: "describe" | "test", mode?: string): Host => {
    const declare = (title: Value, rest: Array<Value>, row?: Array<Value>) => {
      const work = rest.find((it) => isCallable(it) || it instanceof Unknown)
      const settings = rest.filter(isRecord).flatMap((it) => fieldsOf(run, it))
      if (kind === "describe") return suite.describe(title, work, mode, settings, row)
      suite.test(title, row && work ? fn(() => call(run, work, row)) : work, mode, settings)
      return api("a test", ignored("timeout retries slow"))
    }
    const table = (rows: Value, ...cells: Array<Value>) =>
      cells.length > 0
        ? unsupported("A table in a template is not read")
        : fn((title, ...rest) => {
            for (const item of itemsOf(run, rows)) {
              const row = Array.isArray(item) ? item : [item]
              declare(rowTitle(spec, title, row), rest, row)
            }
          })
    return api(
      kind,
      { each: table },
      {
        call: ([title, ...rest]) => declare(title, rest),
        fields: {
          ...each("skip only todo", (name) => () => declarer(kind, name)),
          concurrent: () => declarer(kind, mode)
        }
      }
    )
  }
  const hook = (kind: HookKind) =>
    fn((...args) =>
      suite.hook(
        kind,
        args.find((it) => !isPrimitive(it))
      )
    )
  return {
    ...each("describe context suite", () => declarer("describe")),
    ...each("it test specify", () => declarer("test")),
    ...each("xdescribe xcontext", () => declarer("describe", "skip")),
    ...each("xit xtest xspecify", () => declarer("test", "skip")),
    fdescribe: declarer("describe", "only"),
    fit: declarer("test", "only"),
    ...each("before beforeAll", () => hook("beforeAll")),
    ...each("after afterAll", () => hook("afterAll")),
    beforeEach: hook("beforeEach"),
    afterEach: hook("afterEach"),
    jest: api("jest", ignored("setTimeout retryTimes"))
  }
}

/** The packages from which those globals can be imported. */
export const isMochaPackage = (name: string): boolean => /^(mocha|vitest|test|@jest\/globals)$/.test(name)

/** Mocha's `this`. What an earlier test put on it is not known. */
export const mochaContext = ({ run }: Spec, test: Block, { fields }: Stage): Obj => {
  const current = record({ title: test.title, state: "passed" })
  return new Obj(new Unknown("A value on `this` is not set by this test or its hooks"))
    .define("currentTest", current)
    .define("test", current)
    .define(
      "retries",
      fn(() => undefined)
    )
    .define(
      "slow",
      fn(() => undefined)
    )
    .define(
      "timeout",
      fn((time) => {
        fields.timeoutMs = Math.max(milliseconds(run, time) ?? 0, fields.timeoutMs ?? 0)
      })
    )
    .define(
      "skip",
      fn(() => {
        if (run.nesting > 0) unsupported("A test skips itself under a condition")
        fields.skip = `Skips itself in ${run.source}`
      })
    )
}

/** These frameworks limit each command, and leave a whole test much longer than steps do by default. */
export const generousTimeoutMs = 180_000

export const performMocha = (
  spec: Spec,
  test: Block,
  stage: Stage,
  context = mochaContext(spec, test, stage)
): void => {
  const done = fn((error) => error && spec.run.fail(undefined))
  const tags = [settingOf(test, "tags") ?? []].flat().filter((it) => typeof it === "string")
  stage.fields.tags = tags.map((tag) => tag.replace(/^@/, ""))
  stage.fields.timeoutMs = generousTimeoutMs
  for (const hook of hooksOf(test, "before")) stage.call(hook, [done], context)
  stage.body(() => stage.call(test.body, [done], context))
  for (const hook of hooksOf(test, "after")) stage.call(hook, [done], context)
}
