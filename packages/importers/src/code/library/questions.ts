import { type Conditions, escapeTemplate, type Matcher } from "@vera/core/steps"
import { call } from "../language/calls.ts"
import { purely, truth } from "../language/control.ts"
import { member } from "../language/members.ts"
import type { Run } from "../Run.ts"
import {
  asserted,
  type Condition,
  conditionIn,
  either,
  negated,
  ofEach,
  on,
  pathIn,
  present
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

const bounds: Readonly<Record<string, string>> = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" }
const mirrored: Readonly<Record<string, string>> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=" }

const equality = (run: Run, isStrict: boolean, other: Value): Matcher | undefined => {
  if (!isStrict && (other === undefined || other === null)) return { not: present }
  if (other === undefined) return { exists: false }
  if (!isStrict && typeof other === "boolean")
    return { oneOf: other ? [true, 1, "1"] : [false, 0, "0", ""], strict: true }
  const equals = operand(run, other)
  // As text, true would equal "true".
  const strict = isStrict || other === "true" || other === "false" || undefined
  return equals === undefined ? undefined : { equals, strict }
}

const directed = (run: Run, operator: string, a: Value, b: Value): Condition | undefined => {
  if (!(a instanceof Dynamic)) return undefined
  const { type, typeOf, positionIf } = a.facts
  const isEquality = operator.startsWith("==")
  if (typeOf && isEquality) {
    const matcher = b === "object" ? { schema: { type: ["object", "array", "null"] } } : typeMatcher(b)
    return b === "array" || b === "null" ? undefined : matcher && on(typeOf, matcher)
  }
  if (positionIf && typeof b === "number") {
    const asked = `${operator.replace("===", "==")} ${b}`
    return /^(> -1|>= 0)$/.test(asked) ? positionIf : /^(== -1|< 0)$/.test(asked) ? negated(positionIf) : undefined
  }
  if (isEquality) {
    const matcher = equality(run, operator === "===", b)
    return matcher === undefined ? undefined : on(a, matcher)
  }
  const bound = lookUp(bounds, operator)
  if (!bound || typeof b !== "number" || !Number.isFinite(b)) return undefined
  // To JavaScript null is 0, and to a check it is no number.
  const nullFits = (operator.endsWith("=") && b === 0) || (operator.startsWith(">") ? b < 0 : b > 0)
  const fits = on(a, { [bound]: b })
  return nullFits && type !== "number" ? either(fits, on(a, { type: "null" })) : fits
}

export const compared = (run: Run, operator: string, a: Value, b: Value): Condition | undefined =>
  operator === "in"
    ? hasKey(run, b, a)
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
  return wanted && ofEach(item, asserted(wanted))
}

/** What a method asks of a value. For `indexOf`, it is whether there is such a place. */
export const asked = (run: Run, object: Value, name: string, args: Array<Value>): Condition | undefined => {
  const [first] = args
  if (args.length !== 1) return undefined
  if (name === "hasOwnProperty") return hasKey(run, object, first)
  if (object instanceof RegExp) return name === "test" ? on(first, regexMatcher(object)) : undefined
  const isSearch = name === "includes" || name === "indexOf"
  if (Array.isArray(object)) {
    const oneOf = object.map((it) => operand(run, it))
    return isSearch && oneOf.length > 0 && !oneOf.includes(undefined) ? on(first, { oneOf, strict: true }) : undefined
  }
  const holder = pathIn(object)
  if (!holder) return undefined
  const holding = (matcher: Conditions | undefined) => matcher && { checks: { [holder]: matcher }, holder }
  if (isSearch) {
    const contains = operand(run, first)
    return contains === undefined ? undefined : holding({ contains, strict: true })
  }
  if (typeof first === "string" && /^(starts|ends)With$/.test(name)) {
    const text = escapeTemplate(`${quoted(first)}`)
    return holding({ type: "string", regex: name === "startsWith" ? `^${text}` : `${text}$` })
  }
  if (name === "every") return holding(ofEveryItem(run, first, false))
  const none = name === "some" ? ofEveryItem(run, first, true) : undefined
  return holding(none && { type: "array", not: none })
}
