import { type Conditions, escapeTemplate, type Matcher } from "@vera/core/steps"
import { fields } from "../../source/loose.ts"
import { Condition, isScalar, Later, lose, pathIn, toJson } from "./Value.ts"

export type Truth = boolean | Condition

export const on = (subject: unknown, matcher: Matcher): Condition =>
  new Condition({ [pathIn(subject) ?? lose("A computed value is compared")]: matcher })

export const truthOf = (value: unknown): Truth => {
  if (value instanceof Later) value.onAsked?.()
  return value instanceof Condition ? value : value instanceof Later ? on(value, { truthy: true }) : Boolean(value)
}

export const opposite = (matcher: Matcher): Matcher => {
  const [[key, value] = [], ...more] = Object.entries(fields(matcher))
  if (more.length === 0 && (key === "truthy" || key === "exists")) return { [key]: !value }
  return more.length === 0 && key === "not" ? (value as Matcher) : { not: matcher }
}

export const not = (truth: Truth): Truth => {
  if (typeof truth === "boolean") return !truth
  const [first, ...more] = Object.entries(truth.checks)
  if (!first || more.length > 0) return lose("A condition on either of two values has no counterpart in steps")
  return new Condition({ [first[0]]: opposite(first[1]) })
}

export const and = (a: Truth, b: Truth): Truth => {
  if (typeof a === "boolean") return a && b
  if (typeof b === "boolean") return b && a
  const checks = { ...a.checks }
  for (const [path, matcher] of Object.entries(b.checks))
    checks[path] = checks[path] === undefined ? matcher : { all: [checks[path], matcher] }
  return new Condition(checks)
}

export const equalTo = (value: unknown): Conditions =>
  value === undefined ? { exists: false } : { equals: toJson(value), strict: true }

export const present: Conditions = { exists: true, not: { type: "null" } }

export const matching = (regex: unknown): Conditions =>
  regex instanceof RegExp
    ? { regex: escapeTemplate(regex.source), flags: regex.flags.replace(/[gy]/g, "") || undefined }
    : lose("A regular expression is known only when the test runs")

export const bound = (kind: "gt" | "gte" | "lt" | "lte", limit: unknown): Conditions =>
  isScalar(limit) && Number.isFinite(Number(limit))
    ? { [kind]: Number(limit) }
    : lose("A limit is known only when the test runs")

export const ofType = (name: string): Conditions => {
  if (name === "undefined") return { exists: false }
  const type = (["string", "number", "boolean", "array", "object", "null"] as const).find((it) => it === name)
  return type ? { type } : lose(`No JSON value is of the type ${name}`)
}

/** `typeof` of a value that is known only when the test runs. */
export class TypeOf {
  constructor(readonly subject: unknown) {}
}

/** Where a text or list holds something, which is of use only to ask whether it does. */
export class Position {
  constructor(readonly holds: Condition) {}
}

const bounds = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" } as const
const mirrored: Readonly<Record<string, string>> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=" }
const isSubject = (it: unknown) =>
  pathIn(it) || it instanceof Condition || it instanceof TypeOf || it instanceof Position

/** A comparison of which at least one side is known only when the test runs. */
export const compare = (operator: string, left: unknown, right: unknown): Truth => {
  if (operator.startsWith("!")) return not(compare(operator.replace("!", "="), left, right))
  if (!isSubject(left) && isSubject(right)) return compare(mirrored[operator] ?? operator, right, left)
  const test = `${operator.replace("===", "==")} ${right}`
  if (left instanceof Position && /^(> -1|>= 0|== -1|< 0)$/.test(test))
    return test.startsWith(">") ? left.holds : not(left.holds)
  if (left instanceof Condition && /^== (true|false)$/.test(test)) return right ? left : not(left)
  if (left instanceof TypeOf && test.startsWith("==")) {
    const object = { schema: { type: ["object", "array", "null"] } }
    return on(left.subject, right === "object" ? object : ofType(`${right}`))
  }
  const kind = Object.entries(bounds).find(([sign]) => sign === operator)?.[1]
  if (kind) return on(left, bound(kind, right))
  if (left instanceof Later && (right === undefined || right === null)) left.onAsked?.()
  if (operator === "===") return on(left, equalTo(right))
  if (operator !== "==") return lose(`"${operator}" on a value from a response has no counterpart in steps`)
  return on(left, right === undefined || right === null ? { not: present } : { equals: toJson(right) })
}
