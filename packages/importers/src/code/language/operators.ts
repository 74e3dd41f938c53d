import { compared } from "../library/questions.ts"
import type { Run } from "../Run.ts"
import { pathIn } from "../value/Condition.ts"
import { codeOf, concat, dataOf, flag, orEmpty } from "../value/residual.ts"
import {
  Choice,
  Dynamic,
  Host,
  isCallable,
  isPrimitive,
  isRecord,
  lookUp,
  Obj,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { choose, isPresent, not, truth, typeOf } from "./control.ts"
import { cellOf, member } from "./members.ts"

type Operators = Readonly<Record<string, (a: number, b: number) => number | boolean>>

const arithmetic: Operators = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b
}

const comparisons: Operators = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  // biome-ignore lint/suspicious/noDoubleEquals: it is the suite's operator
  "!=": (a, b) => a != b,
  // biome-ignore lint/suspicious/noDoubleEquals: it is the suite's operator
  "==": (a, b) => a == b
}

const isInstance = (run: Run, value: Value, type: Value): Value => {
  if (value instanceof Dynamic) return unsupported("instanceof is used on a value known only when the test runs")
  if (type instanceof Host && type.name === "Array") return Array.isArray(value)
  if (type instanceof Host && type.name === "RegExp") return value instanceof RegExp
  const prototype = member(run, type, "prototype")
  for (let at = value instanceof Obj ? value.proto : undefined; at instanceof Obj; at = at.proto)
    if (at === prototype) return true
  return false
}

export const binary = (run: Run, operator: string, left: Value, right: Value): Value => {
  if (left instanceof Unknown) return left
  if (operator === "instanceof") return isInstance(run, left, right)
  if (right instanceof Unknown) return right
  if (operator.startsWith("!")) return not(run, binary(run, operator.replace("!", "="), left, right))
  if (left instanceof Choice)
    return choose(
      run,
      left.when,
      () => binary(run, operator, left.yes, right),
      () => binary(run, operator, left.no, right)
    )
  if (operator === "in" && right instanceof Obj && isPrimitive(left)) return cellOf(right, `${left}`) !== undefined
  const isEquality = operator.startsWith("==")
  let [a, b] = isEquality ? [left, right] : [dataOf(left), dataOf(right)]
  if (operator === "+" && (typeOf(a) === "string" || typeOf(b) === "string")) return concat(a, b)
  if (run.isDeclaring) [a, b] = [run.fixed(a), run.fixed(b)]
  if (isEquality && a instanceof Dynamic && a.facts.env && (b === undefined || b === null)) return not(run, a)
  if (isEquality && a instanceof Dynamic && a.facts.orEmpty && (b === undefined || b === null)) return false
  const apply = lookUp(arithmetic, operator) ?? lookUp(comparisons, operator)
  // JavaScript's own coercions are the ones wanted, whatever the types say.
  if (apply && isPrimitive(a) && isPrimitive(b)) return apply(a as number, b as number)
  if (isEquality && ((!isPrimitive(a) && !(a instanceof Dynamic)) || (!isPrimitive(b) && !(b instanceof Dynamic))))
    return a === b
  if (isEquality && typeOf(a) === "boolean" && typeof b === "boolean") return b ? a : not(run, a)
  for (const side of [a, b]) if (side instanceof Dynamic && side.facts.env) truth(run, side)
  const code = `${codeOf(a)} ${operator} ${codeOf(b)}`
  if (!lookUp(arithmetic, operator)) return flag(code, compared(run, operator, a, b))
  const isNumber = operator !== "+" || (typeOf(a) === "number" && typeOf(b) === "number")
  return new Dynamic(`(${code})`, { type: isNumber ? "number" : undefined })
}

export const unary = (run: Run, operator: string, value: Value): Value => {
  if (operator === "void") return undefined
  if (operator === "!") return not(run, value)
  if (value instanceof Unknown) return value
  if (value instanceof Choice)
    return choose(
      run,
      value.when,
      () => unary(run, operator, value.yes),
      () => unary(run, operator, value.no)
    )
  if (operator === "typeof") {
    if (!(value instanceof Dynamic)) return isCallable(value) ? "function" : typeof value
    const { type, remote } = value.facts
    if (remote && !type) return run.compute({ ...remote, code: `typeof ${remote.code}` }, { type: "string" })
    return type === "array"
      ? "object"
      : (type ?? new Dynamic(`(typeof ${value.code})`, { type: "string", typeOf: value }))
  }
  return operator === "~" ? binary(run, "^", value, -1) : binary(run, "*", value, operator === "-" ? -1 : 1)
}

/** `||`, `&&` and `??`. A fixed fallback for an environment variable becomes the variable's default. */
export const logical = (run: Run, operator: string, left: Value, right: () => Value): Value => {
  if (operator === "&&") return choose(run, left, right, () => left)
  const env = left instanceof Dynamic ? left.facts.env : undefined
  if (left instanceof Dynamic && env) {
    if (left.facts.assumed?.value !== undefined) return left
    const fallback = right()
    // An address is the environment's to give, as its base URL.
    if (typeof fallback === "string" && /^https?:\/\//.test(fallback)) return fallback
    if (fallback instanceof Dynamic && fallback.facts.env) return left
    if (!isPrimitive(fallback) || (run.defaults.get(env) || fallback) !== fallback) return fallback
    if (left.facts.path === env) run.defaults.set(env, fallback)
    const type = typeof fallback === "string" ? "string" : undefined
    return new Dynamic(left.code, { ...left.facts, type, assumed: { value: fallback } })
  }
  if (operator === "??" && left instanceof Dynamic && left.facts.type) return left
  let fallback: Value
  const value = choose(
    run,
    operator === "||" ? left : isPresent(run, left),
    () => left,
    () => (fallback = right())
  )
  const isGuard = left instanceof Dynamic && pathIn(left) && isRecord(fallback) && fallback.cells.size === 0
  return isGuard ? orEmpty(left, operator) : value
}
