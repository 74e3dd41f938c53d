import { awaited, invoke } from "../language/calls.ts"
import { itemsOf, member, onEither } from "../language/members.ts"
import { atPath } from "../library/lodash.ts"
import type { Run } from "../Run.ts"
import { js, regexOf } from "../value/residual.ts"
import {
  api,
  Choice,
  each,
  fn,
  Host,
  ignored,
  isRecord,
  lookUp,
  type Methods,
  unsupported,
  type Value
} from "../value/Value.ts"
import { type Check, checks, demand, expectNear } from "./checks.ts"

export type Matchers = (isNegated: boolean) => Methods

const partial: Record<string, (run: Run, actual: Value, sample: Value, isNegated: boolean) => unknown> = {
  objectContaining: (run, actual, sample, isNegated) =>
    (isNegated ? undefined : demand(run, actual, "object")) ?? checks.include(run, actual, sample, isNegated),
  stringContaining: checks.containText,
  stringMatching: (run, actual, sample, isNegated) =>
    checks.matchText(run, actual, typeof sample === "string" ? regexOf(sample) : sample, isNegated),
  arrayContaining: (run, actual, sample) =>
    demand(run, actual, "array") ?? itemsOf(run, sample).map((it) => checks.contain(run, actual, it, false)),
  any: (run, actual, type, isNegated) => checks.type(run, actual, type instanceof Host ? type.name : type, isNegated)
}

/** An object has these fields, or a list has as many items and each matches its own. */
const matchObject: Check = (run, actual, expected, isNegated) => {
  if (!Array.isArray(expected)) return demand(run, actual, "object") ?? checks.contain(run, actual, expected, isNegated)
  if (isNegated) return unsupported("not.toMatchObject with a list has no counterpart in steps")
  demand(run, actual, "array")
  checks.length(run, actual, expected.length, false)
  for (const [at, item] of expected.entries())
    (isRecord(item) || Array.isArray(item) ? matchObject : checks.equal)(run, member(run, actual, at), item, false)
  return undefined
}

/** The matchers on values that Jest, Playwright, WebdriverIO and Jasmine share. */
export const valueMatchers =
  (run: Run, actual: Value): Matchers =>
  (isNegated) => {
    const of = (check: Check) => (expected: Value) => check(run, actual, expected, isNegated)
    const is = (expected: Value) => () => checks.equal(run, actual, expected, isNegated)
    const equal = (expected: Value) => {
      const check =
        expected instanceof Host &&
        !(isNegated && expected.name === "arrayContaining") &&
        lookUp(partial, expected.name)
      return check ? void check(run, actual, member(run, expected, "sample"), isNegated) : of(checks.equal)(expected)
    }
    return {
      toBe: of(checks.same),
      toEqual: equal,
      toStrictEqual: equal,
      toBeTruthy: of(checks.truthy),
      toBeFalsy: of(checks.falsy),
      toBeTrue: is(true),
      toBeFalse: is(false),
      toBeNull: is(null),
      toBeUndefined: is(undefined),
      toBeDefined: () => checks.equal(run, actual, undefined, !isNegated),
      toContain: of(checks.contain),
      toContainEqual: of(checks.contain),
      toMatchObject: of(matchObject),
      toMatch: of(checks.matchText),
      toBeGreaterThan: of(checks.gt),
      toBeGreaterThanOrEqual: of(checks.gte),
      toBeLessThan: of(checks.lt),
      toBeLessThanOrEqual: of(checks.lte),
      toBeCloseTo: (expected, digits = 2) => expectNear(run, actual, expected, js` < 10 ** -${digits} / 2`, isNegated),
      toHaveLength: of(checks.length),
      toHaveProperty: (path, ...[...rest]) => {
        if (isNegated) checks.present(run, actual, undefined, false)
        return checks.equal(run, atPath(run, actual, path), rest[0], rest.length > 0 ? isNegated : !isNegated)
      }
    }
  }

export const withNot = (matchers: Matchers): Host => {
  const self: Host = api("expect", matchers(false), {
    fields: { not: () => api("expect", matchers(true)), resolves: () => self }
  })
  return self
}

/** An `expect` in Jest's style. `matchersFor` knows the framework's own subjects. */
export const jestExpect = (run: Run, matchersFor: (actual: Value) => Matchers | undefined = () => undefined): Host => {
  /** Of an element that a search may not have found. */
  const ofEither =
    (actual: Choice): Matchers =>
    (isNegated) => {
      const names = [actual.yes, actual.no].flatMap((it) => Object.keys(matchersFor(it)?.(isNegated) ?? {}))
      const assert =
        (name: string) =>
        (...args: Array<Value>) =>
          onEither(run, actual, (it) => invoke(run, api("expect", matchersOf(it)(isNegated)), name, args))
      return { ...each(names.join(" "), assert), ...valueMatchers(run, actual)(isNegated) }
    }
  const matchersOf = (actual: Value): Matchers =>
    actual instanceof Choice ? ofEither(actual) : (matchersFor(actual) ?? valueMatchers(run, awaited(run, actual)))
  const expect = (actual: Value) => withNot(matchersOf(actual))
  const self = api(
    "expect",
    { ...ignored("assertions hasAssertions"), soft: expect },
    { call: ([actual]) => expect(actual) }
  )
  for (const name of Object.keys(partial))
    self.define(
      name,
      fn((sample) => new Host(name).define("sample", sample))
    )
  return self
}
