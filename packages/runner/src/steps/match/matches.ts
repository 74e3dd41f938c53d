import { type Schema as JsonSchema, Validator } from "@cfworker/json-schema"
import { asText, type Conditions, describeMatcher, isMatcherList, keysOf, Matcher, valueAt } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { StepFailed } from "../StepFailed.ts"
import { bounded, search } from "./bounded.ts"

/**
 * `json` compares types too. `loose` is for what a page or a header can only say as text, so `3` equals `"3"`. `prose`
 * also collapses white space as Playwright does, which leaves it alone for a regular expression.
 */
export type Comparison = "json" | "loose" | "prose"

export const collapse = (text: string): string =>
  text
    .replace(/[\u200b\u00ad]/g, "")
    .trim()
    .replace(/\s+/g, " ")

const isObject = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value)
const isScalar = (value: unknown) => ["string", "number", "boolean"].includes(typeof value)
const typeOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value)

const comparer = (comparison: Comparison, ignoreCase = false) => {
  const fold = (value: unknown) => {
    const text = comparison === "prose" ? collapse(String(value)) : String(value)
    return ignoreCase ? text.toLocaleLowerCase() : text
  }
  const equal = (wanted: unknown, seen: unknown, isPartial = false): boolean => {
    if (Array.isArray(wanted))
      return (
        Array.isArray(seen) &&
        seen.length === wanted.length &&
        wanted.every((item, at) => equal(item, seen[at], isPartial))
      )
    if (isObject(wanted)) {
      if (!isObject(seen) || (!isPartial && Object.keys(seen).length !== Object.keys(wanted).length)) return false
      return Object.entries(wanted).every(([key, item]) => equal(item, valueAt(seen, [key]), isPartial))
    }
    if (comparison === "json" && typeof wanted !== typeof seen) return false
    return isScalar(wanted) && isScalar(seen) ? fold(wanted) === fold(seen) : wanted === (seen ?? null)
  }
  /** As Playwright's `toContainText` with a list: some of the texts hold these, in this order. */
  const holdsInOrder = (wanted: ReadonlyArray<unknown>, seen: ReadonlyArray<unknown>) => {
    const fits = (item: unknown, text: unknown) =>
      matches(isObject(item) && Schema.is(Matcher)(item) ? item : { contains: item, ignoreCase }, text, comparison)
    return (
      seen.reduce<number>((at, text) => (at < wanted.length && fits(wanted[at], text) ? at + 1 : at), 0) ===
      wanted.length
    )
  }
  const contains = (wanted: unknown, seen: unknown) => {
    if (typeof seen === "string" || (typeof seen === "number" && comparison !== "json"))
      return isScalar(wanted) && fold(seen).includes(fold(wanted))
    if (!Array.isArray(seen)) return isObject(wanted) && equal(wanted, seen, true)
    return comparison === "prose" && Array.isArray(wanted)
      ? holdsInOrder(wanted, seen)
      : seen.some((item) => equal(wanted, item))
  }
  return { equal, contains }
}

/** The first way in which a value breaks a JSON Schema. */
const schemaFault = (schema: unknown, value: unknown): string | undefined => {
  if (value === undefined) return "there is no value"
  if (!isObject(schema) && typeof schema !== "boolean") throw new StepFailed("other", `"schema" must be a JSON Schema.`)
  // Postman and most other tools read a schema that names no draft as draft 7.
  const options = { defaultDraft: "7", formatAssertions: true } as const
  const { errors } = bounded(() => new Validator(structuredClone(schema as JsonSchema), options).validate(value))
  const last = errors.at(-1)
  return last && `${last.instanceLocation}: ${last.error}`
}

const holds = (conditions: Conditions, seen: unknown, comparison: Comparison): boolean => {
  const { equals, contains, regex, flags = "", ignoreCase, oneOf, gt, gte, lt, lte } = conditions
  const { type, exists, truthy, length, schema, not, all = [], each } = conditions
  const compare = comparer(comparison, ignoreCase)
  const isNumeric =
    typeof seen === "number" || (comparison !== "json" && typeof seen === "string" && seen.trim() !== "")
  const number = isNumeric ? Number(seen) : Number.NaN
  const allFlags = ignoreCase === undefined ? flags : flags.replace("i", "") + (ignoreCase ? "i" : "")
  return (
    (equals === undefined || compare.equal(equals, seen)) &&
    (contains === undefined || compare.contains(contains, seen)) &&
    (regex === undefined || (isScalar(seen) && search(String(seen), regex, allFlags) !== null)) &&
    (oneOf === undefined || oneOf.some((one) => compare.equal(one, seen))) &&
    (gt === undefined || number > gt) &&
    (gte === undefined || number >= gte) &&
    (lt === undefined || number < lt) &&
    (lte === undefined || number <= lte) &&
    (type === undefined || typeOf(seen) === type) &&
    (exists === undefined || (seen !== undefined) === exists) &&
    (truthy === undefined || Boolean(seen) === truthy) &&
    (length === undefined || hasLength(length, seen, comparison)) &&
    (schema === undefined || schemaFault(schema, seen) === undefined) &&
    all.every((matcher) => matches(matcher, seen, comparison, ignoreCase)) &&
    (each === undefined || (Array.isArray(seen) && seen.every((item) => fitsByPath(each, item, comparison)))) &&
    (not === undefined || !matches(not, seen, comparison, ignoreCase))
  )
}

const fitsByPath = (checks: Readonly<Record<string, Matcher>>, seen: unknown, comparison: Comparison) =>
  Object.entries(checks).every(([path, matcher]) => matches(matcher, valueAt(seen, keysOf(path)), comparison))

const hasLength = (length: Matcher, seen: unknown, comparison: Comparison) => {
  const measured = typeof seen === "string" && comparison === "prose" ? collapse(seen) : seen
  return (typeof measured === "string" || Array.isArray(measured)) && matches(length, measured.length, "loose")
}

/** Whether a value satisfies a matcher. Undefined stands for what is absent. */
const matches = (matcher: Matcher, seen: unknown, comparison: Comparison, ignoreCase?: boolean): boolean => {
  if (isMatcherList(matcher))
    return (
      Array.isArray(seen) &&
      seen.length === matcher.length &&
      matcher.every((item, at) => matches(item, seen[at], comparison, ignoreCase))
    )
  const conditions: Conditions = typeof matcher === "object" && matcher !== null ? matcher : { equals: matcher }
  return holds({ ignoreCase, ...conditions }, seen, conditions.strict ? "json" : comparison)
}

export const withheld = "(not shown)"

/** Why a value does not satisfy a matcher, or undefined if it does. `what` opens a sentence, such as `The title`. */
export const mismatch = (
  what: string,
  matcher: Matcher,
  seen: unknown,
  comparison: Comparison,
  isPrivate = false
): StepFailed | undefined => {
  if (matches(matcher, seen, comparison)) return undefined
  const message = `${what} is not as expected.`
  if (isPrivate && seen !== undefined)
    return new StepFailed("assertion", message, { expected: withheld, seen: withheld })
  const schema = valueAt(matcher, ["schema"])
  const fault = schema === undefined || seen === undefined ? undefined : schemaFault(schema, seen)
  return new StepFailed("assertion", message, {
    expected: isPrivate ? "a value" : describeMatcher(matcher),
    seen: fault ?? (seen === undefined ? "nothing" : asText(typeof seen === "string" ? JSON.stringify(seen) : seen))
  })
}

/** The first mismatch among checks by name, such as one for each header. */
export const firstMismatch = <Check>(
  checks: Readonly<Record<string, Check>> | undefined,
  judge: (name: string, check: Check) => StepFailed | undefined
): StepFailed | undefined => {
  for (const [name, check] of Object.entries(checks ?? {})) {
    const failed = judge(name, check)
    if (failed) return failed
  }
  return undefined
}
