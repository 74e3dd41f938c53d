import type { Conditions, Expectation, Matcher } from "@vera/core/steps"
import { truth } from "../language/control.ts"
import type { Run } from "../Run.ts"
import { asserted, type Condition, conditionIn, negated, pathIn } from "../value/Condition.ts"
import { codeOf, dataOf, flag, isStatic } from "../value/residual.ts"
import { Dynamic, refuse, Unknown, type Value } from "../value/Value.ts"

export const negatedIf = <M extends Matcher>(isNegated: boolean, matcher: M): M | Conditions =>
  isNegated ? { not: matcher } : matcher

export const expectPage = (run: Run, expectation: Expectation, timeoutMs?: number): undefined =>
  void run.emit({ action: "expect", ...expectation, timeoutMs })

/** The opposite of an expectation of one state. */
const opposite = (holds: Expectation): Expectation | undefined => {
  const [state, ...more] = Object.entries(holds).filter(([key]) => key !== "target")
  return state && more.length === 0 && typeof state[1] === "boolean" ? { ...holds, [state[0]]: !state[1] } : undefined
}

const expectThat = (run: Run, condition: Condition) => expectPage(run, { variable: asserted(condition) }, 0)

/** Asserts, without waiting, that a value matches. */
export const expectValue = (run: Run, given: Value, matcher: Conditions): undefined => {
  const value = dataOf(given)
  let name = pathIn(value)
  const holder = name && value instanceof Dynamic ? value.facts.holder : undefined
  if (name === undefined && (value instanceof Dynamic || !isStatic(value) || value === undefined))
    name = run.hold(new Dynamic(codeOf(value)))
  if (name === undefined) {
    name = run.fresh()
    run.emitPure({ action: "set", variables: { [name]: run.json(value) } })
  }
  const strict = "truthy" in matcher || "regex" in matcher ? undefined : true
  return expectThat(run, { checks: { [name]: { ...matcher, strict } }, holder })
}

export const expectTrue = (run: Run, value: Value, isNegated = false): undefined => {
  const holds = truth(run, value)
  if (holds instanceof Unknown) return refuse(holds, "")
  if (typeof holds === "boolean")
    return holds === isNegated ? run.fail("An assertion on fixed values fails") : undefined
  const { state } = holds.facts
  if (state && run.steps.at(-1) === state.step) {
    const expectation = state.isNegated === isNegated ? state.holds : opposite(state.holds)
    if (expectation && !state.step.timeoutMs) return expectPage(run, expectation, 0)
  }
  const condition = isNegated ? negated(conditionIn(holds)) : conditionIn(holds)
  return condition ? expectThat(run, condition) : expectValue(run, holds, { truthy: !isNegated })
}

/** Text that is equal to a value, or in which a regular expression finds a match. */
export const textMatcher = (run: Run, expected: Value, isPart = false, ignoreCase?: boolean): Matcher => {
  const pattern = run.pattern(expected)
  if (typeof pattern === "string")
    return isPart ? { contains: pattern, ignoreCase } : ignoreCase ? { equals: pattern, ignoreCase } : pattern
  const flags =
    ignoreCase === undefined ? pattern.flags : (pattern.flags ?? "").replace("i", "") + (ignoreCase ? "i" : "")
  return { regex: pattern.regex, flags: flags || undefined }
}

const isFresh = (run: Run, { facts }: Dynamic) => {
  const last = run.steps.at(-1)
  return last?.action === "script" && last.as === facts.path
}

/** Asks something of an object in the page itself, since a copy holds no function or element. */
export const ask = (run: Run, value: Value, question: (code: string) => string, condition?: Condition): Value =>
  value instanceof Dynamic && value.facts.remote && isFresh(run, value)
    ? run.compute({ ...value.facts.remote, code: question(value.facts.remote.code) }, { type: "boolean" })
    : flag(question(codeOf(value)), condition)
