import { isDeepStrictEqual } from "node:util"
import type { Conditions } from "@vera/core/steps"
import { choose, isPresent, not, typeOf } from "../language/control.ts"
import { member } from "../language/members.ts"
import { binary, logical } from "../language/operators.ts"
import { foundIn, regexMatcher, typeMatcher } from "../library/questions.ts"
import type { Run } from "../Run.ts"
import { on, present, textOrList } from "../value/Condition.ts"
import { codeOf, entriesOf, flag, isStatic, js, plainOf, regexIn } from "../value/residual.ts"
import { Choice, Dynamic, isPrimitive, isRecord, refuse, type Value } from "../value/Value.ts"
import { ask, expectTrue, expectValue, negatedIf } from "./expectations.ts"

export type Check = (run: Run, actual: Value, expected: Value, isNegated: boolean) => undefined

const matching =
  (matcher: (run: Run, expected: Value) => Conditions): Check =>
  (run, actual, expected, isNegated) =>
    expectValue(run, actual, negatedIf(isNegated, matcher(run, expected)))
const holding =
  (test: (run: Run, actual: Value, expected: Value) => Value): Check =>
  (run, actual, expected, isNegated) =>
    expectTrue(run, test(run, actual, expected), isNegated)
const mayBeNumber = (value: Value) => value instanceof Dynamic && value.facts.type !== "string" && !value.facts.env
/** To JavaScript null is at least 0, and to the libraries it is no number. */
const ofNumber = (bounds: Conditions, isNegated: boolean): Conditions =>
  isNegated ? { type: "number", not: bounds } : bounds
/** The libraries throw on what is no number, where JavaScript's operators make one of it. */
const expectNumbers = (run: Run, ...values: Array<Value>) => {
  for (const value of values) if (mayBeNumber(value) && !typeOf(value)) expectValue(run, value, { type: "number" })
}
const comparing =
  (operator: string, key: "gt" | "gte" | "lt" | "lte"): Check =>
  (run, actual, expected, isNegated) => {
    if (typeof expected === "number" && mayBeNumber(actual))
      return expectValue(run, actual, ofNumber({ [key]: expected }, isNegated))
    expectNumbers(run, actual, expected)
    return expectTrue(run, binary(run, operator, actual, expected), isNegated)
  }

/** Asserts the type that a library demands of its subject, whether or not the assertion is negated. */
export const demand = (run: Run, actual: Value, type: "string" | "array" | "object"): undefined =>
  (isRecord(actual) ? "object" : typeOf(actual)) === type ? undefined : checks.type(run, actual, type, false)

const demandTextOrList = (run: Run, actual: Value) => {
  if (typeOf(actual) !== "string" && typeOf(actual) !== "array") expectValue(run, actual, textOrList)
}

const equal: Check = (run, actual, expected, isNegated) => {
  if (actual instanceof Choice)
    return void choose(
      run,
      actual.when,
      () => equal(run, actual.yes, expected, isNegated),
      () => equal(run, actual.no, expected, isNegated)
    )
  const isFlag = actual instanceof Dynamic && actual.facts.type === "boolean" && typeof expected === "boolean"
  if (expected === undefined && actual instanceof Dynamic)
    return expectTrue(
      run,
      ask(run, actual, (it) => `${it} === undefined`, on(actual, { exists: false })),
      isNegated
    )
  const isTypeName = actual instanceof Dynamic && actual.facts.typeOf && typeof expected === "string"
  if (isFlag || isTypeName || expected === undefined || (expected === null && !(actual instanceof Dynamic)))
    return expectTrue(run, binary(run, "===", actual, expected), isNegated)
  if (isStatic(actual) && isStatic(expected) && isDeepStrictEqual(plainOf(actual), plainOf(expected)))
    return expectTrue(run, true, isNegated)
  return expectValue(
    run,
    actual,
    negatedIf(isNegated, { equals: run.json(expected), exists: expected === null || undefined })
  )
}

const contain: Check = (run, actual, expected, isNegated) => {
  // The libraries refuse to look in what cannot hold the thing, also if it must not be there.
  if (isNegated && isRecord(expected)) checks.present(run, actual, undefined, false)
  else if (isNegated) demandTextOrList(run, actual)
  const isText = typeof actual === "string" || (actual instanceof Dynamic && actual.facts.type === "string")
  return expectValue(run, actual, negatedIf(isNegated, { contains: isText ? run.text(expected) : run.json(expected) }))
}

/** An object includes another if it has each of its fields in full, where `contains` takes a part of those too. */
const include: Check = (run, actual, expected, isNegated) => {
  contain(run, actual, expected, isNegated)
  const nested = isRecord(expected)
    ? entriesOf(expected).filter(([, it]) => !isPrimitive(it) && typeOf(it) !== "string")
    : []
  if (isNegated || nested.length === 0) return undefined
  const isList =
    actual instanceof Dynamic ? flag(js`Array.isArray(${actual})`, on(actual, { type: "array" })) : !isRecord(actual)
  const inFull = () => void nested.map(([key, it]) => equal(run, member(run, actual, key), it, false))
  return void choose(run, not(run, isList), inFull, () => undefined)
}

/** The assertions on values that every assertion library has under some name. */
export const checks = {
  equal,
  same: (run, actual, expected, isNegated) =>
    isPrimitive(expected) || expected instanceof Dynamic
      ? equal(run, actual, expected, isNegated)
      : expectTrue(run, binary(run, "===", actual, expected), isNegated),
  loose: holding((run, actual, expected) => binary(run, "==", actual, expected)),
  truthy: holding((_, actual) => actual),
  present: holding((run, actual) =>
    actual instanceof Dynamic && actual.facts.remote
      ? ask(run, actual, (it) => `${it} != null`, on(actual, present))
      : isPresent(run, actual)
  ),
  absent: (run, actual, _, isNegated): undefined => checks.present(run, actual, undefined, !isNegated),
  falsy: holding((run, actual) => not(run, actual)),
  contain,
  include,
  match: (run, actual, expected, isNegated): undefined => {
    if (!regexIn(expected)) return checks.contain(run, actual, expected, isNegated)
    if (!(expected instanceof RegExp)) return expectTrue(run, flag(js`${expected}.test(${actual})`), isNegated)
    if (!isNegated) return expectValue(run, actual, regexMatcher(expected))
    if (typeOf(actual) === "string") return expectValue(run, actual, { not: regexMatcher(expected) })
    return expectTrue(run, flag(js`${expected}.test(${actual})`, foundIn(actual, expected)), true)
  },
  /** Chai makes text of any value, where Jest and Node throw. */
  matchText: (run, actual, expected, isNegated): undefined =>
    demand(run, actual, "string") ?? checks.match(run, actual, expected, isNegated),
  containText: (run, actual, expected, isNegated) =>
    demand(run, actual, "string") ?? contain(run, actual, expected, isNegated),
  length: (run, actual, expected, isNegated) => {
    const length = member(run, actual, "length")
    if (isNegated) expectNumbers(run, length)
    return equal(run, length, expected, isNegated)
  },
  oneOf: matching((run, list) => ({
    oneOf: Array.isArray(list) ? list.map((it) => run.json(it)) : refuse(list, "A list")
  })),
  gt: comparing(">", "gt"),
  gte: comparing(">=", "gte"),
  lt: comparing("<", "lt"),
  lte: comparing("<=", "lte"),
  type: holding((run, actual, type) => {
    const name = typeof type === "string" ? type.toLowerCase() : refuse(type, "A type's name")
    if (isStatic(actual)) return Object.prototype.toString.call(plainOf(actual)).slice(8, -1).toLowerCase() === name
    const matcher = typeMatcher(name)
    return ask(
      run,
      actual,
      (it) => `Object.prototype.toString.call(${it}).slice(8, -1).toLowerCase() === ${codeOf(name)}`,
      matcher && on(actual, matcher)
    )
  }),
  empty: (run, actual, _, isNegated) => {
    if (isStatic(actual) && (typeof actual === "string" || Array.isArray(actual)))
      return expectTrue(run, actual.length === 0, isNegated)
    const empty = { oneOf: ["", [], {}] }
    // Chai throws on what is neither text, a list nor an object, negated or not.
    return expectValue(run, actual, isNegated ? { schema: { type: ["string", "array", "object"] }, not: empty } : empty)
  }
} as const satisfies Record<string, Check>

export const expectWithin = (run: Run, actual: Value, low: Value, high: Value, isNegated: boolean): undefined => {
  if (typeof low === "number" && typeof high === "number" && mayBeNumber(actual))
    return expectValue(run, actual, ofNumber({ gte: low, lte: high }, isNegated))
  expectNumbers(run, actual, low, high)
  const holds = logical(run, "&&", binary(run, ">=", actual, low), () => binary(run, "<=", actual, high))
  return expectTrue(run, holds, isNegated)
}

export const expectNear = (run: Run, actual: Value, expected: Value, bound: string, isNegated: boolean): undefined => {
  expectNumbers(run, actual, expected)
  return expectTrue(run, flag(js`Math.abs(${actual} - ${expected})` + bound), isNegated)
}
