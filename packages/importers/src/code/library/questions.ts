import { type Conditions, escapeTemplate, type Matcher } from "@vera/core/steps"
import { call } from "../language/calls.ts"
import { purely, truth, typeOf } from "../language/control.ts"
import { member } from "../language/members.ts"
import type { Run } from "../Run.ts"
import {
  asserted,
  type Condition,
  conditionIn,
  either,
  guarded,
  negated,
  ofEach,
  on,
  pathIn,
  present,
  textOrList
} from "../value/Condition.ts"
import { quoted, variable } from "../value/residual.ts"
import { Dynamic, isPrimitive, lookUp, type Value } from "../value/Value.ts"

// The comparisons and methods that checks can stand for. Each gives undefined where only a script is exact.

export const regexMatcher = ({ source, flags }: RegExp): Conditions => ({
  regex: escapeTemplate(source),
  flags: flags.replace(/[gyd]/g, "") || undefined
})

const jsonTypes = ["string", "number", "boolean", "array", "object", "null"] as const

/** For a name as Chai has them, to which a list is no object. */
export const typeMatcher = (name: Value): Conditions | undefined => {
  const type = jsonTypes.find((it) => it === name)
  return type ? { type } : name === "undefined" ? { exists: false } : undefined
}

/** What a check can compare with. A part of a variable may be missing, which a placeholder cannot say. */
const operand = (run: Run, value: Value): unknown => {
  const isPlain = typeof value === "number" ? Number.isFinite(value) : isPrimitive(value)
  return isPlain || /^\w+$/.test(pathIn(value) ?? "") ? run.json(value) : undefined
}

const isCount = ({ facts: { type, path } }: Dynamic) => type === "number" || path?.endsWith(".length")

/** What JavaScript compares as 0 or 1, and a check as no number. */
const numberLike = [null, false, "", [], true]

const bounds: Readonly<Record<string, string>> = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" }
const mirrored: Readonly<Record<string, string>> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=" }

/** Some of the values that `==` takes for another. The rest, such as "0.00" and `[]` for 0, only a script finds. */
const looseMatcher = (run: Run, other: Value): Matcher | undefined => {
  if (other === true || other === 1) return { oneOf: [true, 1, "1"], strict: true }
  if (other === false || other === 0) return { oneOf: [false, 0, "0", ""], strict: true }
  const equals = operand(run, other)
  if (equals === undefined) return undefined
  // As text, true would equal "true".
  if (isPrimitive(other)) return { equals, strict: other === "true" || other === "false" || undefined }
  return typeOf(other) === "string" ? { equals, not: { type: "boolean" } } : undefined
}

const equality = (run: Run, isStrict: boolean, subject: Dynamic, other: Value): Condition | undefined => {
  if (!isStrict && (other === undefined || other === null)) return on(subject, { not: present })
  if (other === undefined) return on(subject, { exists: false })
  const { type } = subject.facts
  if (isStrict || (type !== undefined && type === typeOf(other))) {
    const equals = operand(run, other)
    return equals === undefined ? undefined : on(subject, { equals, strict: isStrict || undefined })
  }
  if (isCount(subject) && isPrimitive(other) && Number.isFinite(Number(other)))
    return on(subject, { equals: Number(other) })
  const matcher = looseMatcher(run, other)
  const condition = matcher === undefined ? undefined : on(subject, matcher)
  return condition && { ...condition, isNarrow: true }
}

const directed = (run: Run, operator: string, a: Value, b: Value): Condition | undefined => {
  if (!(a instanceof Dynamic)) return undefined
  const { typeOf: typed, positionIf } = a.facts
  const isEquality = operator.startsWith("==")
  if (typed && isEquality) {
    const matcher = b === "object" ? { schema: { type: ["object", "array", "null"] } } : typeMatcher(b)
    return b === "array" || b === "null" ? undefined : matcher && on(typed, matcher)
  }
  if (positionIf && typeof b === "number") {
    const asked = `${operator.replace("===", "==")} ${b}`
    return /^(> -1|>= 0)$/.test(asked) ? positionIf : /^(== -1|< 0)$/.test(asked) ? negated(positionIf) : undefined
  }
  if (isEquality) return equality(run, operator === "===", a, b)
  const bound = lookUp(bounds, operator)
  if (!bound || typeof b !== "number" || !Number.isFinite(b)) return undefined
  const isWithin = (it: number) => (it === b ? operator.endsWith("=") : it > b === operator.startsWith(">"))
  const oneOf = isCount(a) ? [] : numberLike.filter((it) => isWithin(Number(it)))
  const fits = on(a, { [bound]: b })
  return oneOf.length > 0 ? either(fits, on(a, { oneOf, strict: true })) : fits
}

export const compared = (run: Run, operator: string, a: Value, b: Value): Condition | undefined =>
  operator === "in"
    ? guarded(hasKey(run, b, a), b, { schema: { type: ["object", "array"] } })
    : (directed(run, operator, a, b) ?? directed(run, lookUp(mirrored, operator) ?? operator, b, a))

export const hasKey = (run: Run, object: Value, key: Value): Condition | undefined =>
  object instanceof Dynamic && !object.facts.remote && isPrimitive(key)
    ? on(member(run, object, key), { exists: true })
    : undefined

const ofEveryItem = (run: Run, callback: Value, isNegated: boolean): Conditions | undefined => {
  const item = `item${run.calls}`
  const holds = purely(run, () => truth(run, call(run, callback, [variable(item), new Dynamic("index")])))
  const condition = holds instanceof Dynamic ? conditionIn(holds) : undefined
  const wanted = isNegated ? negated(condition) : condition
  return wanted && !wanted.isNarrow ? ofEach(item, asserted(wanted)) : undefined
}

/** JavaScript searches the text that it makes of any value, and a check finds no match in what is not a scalar. */
export const foundIn = (subject: Value, regex: RegExp): Condition | undefined => {
  const found = on(subject, regexMatcher(regex))
  if (typeOf(subject) === "string") return found
  const isFound = (text: string) => text.search(regex) >= 0
  const type = ["array", ...(isFound("null") ? ["null"] : []), ...(isFound("[object Object]") ? ["object"] : [])]
  return guarded(found, subject, { exists: isFound("undefined") || undefined, not: { schema: { type } } })
}

/** What a method asks of a value. For `indexOf`, it is whether there is such a place. */
export const asked = (run: Run, object: Value, name: string, args: Array<Value>): Condition | undefined => {
  const [first] = args
  if (args.length !== 1) return undefined
  if (name === "hasOwnProperty") return hasKey(run, object, first)
  if (object instanceof RegExp) return name === "test" ? foundIn(first, object) : undefined
  const isSearch = name === "includes" || name === "indexOf"
  if (Array.isArray(object)) {
    const oneOf = object.map((it) => operand(run, it))
    return isSearch && oneOf.length > 0 && !oneOf.includes(undefined) ? on(first, { oneOf, strict: true }) : undefined
  }
  const holder = pathIn(object)
  if (!holder) return undefined
  const holding = (matcher: Conditions | undefined, kind: Conditions) => {
    const condition = matcher && { checks: { [holder]: matcher }, holder }
    return typeOf(object) ? condition : guarded(condition, object, kind)
  }
  if (isSearch) {
    const contains = operand(run, first)
    return contains === undefined ? undefined : holding({ contains, strict: true }, textOrList)
  }
  if (typeof first === "string" && /^(starts|ends)With$/.test(name)) {
    const text = escapeTemplate(`${quoted(first)}`)
    return holding({ type: "string", regex: name === "startsWith" ? `^${text}` : `${text}$` }, { type: "string" })
  }
  if (name === "every") return holding(ofEveryItem(run, first, false), { type: "array" })
  const none = name === "some" ? ofEveryItem(run, first, true) : undefined
  return holding(none && { type: "array", not: none }, { type: "array" })
}
