import type { Expectation, Step } from "@vera/core/steps"
import { Exhausted, Halt, limits, type Run } from "../Run.ts"
import { both, conditionIn, either, negated, on, premisesOf, present } from "../value/Condition.ts"
import type { Changes, Slot } from "../value/Journal.ts"
import { absent, flag, isData, js, variable } from "../value/residual.ts"
import { Choice, Dynamic, isPrimitive, Unknown, Unsupported, type Value } from "../value/Value.ts"

/** A jump out of a block, taken always or only `when` a value is true. */
export interface Jump {
  readonly kind: "return" | "break" | "continue"
  readonly value?: Value
  readonly when: true | Dynamic
}
export type Completion = Jump | undefined

export const returning = (value: Value): Jump => ({ kind: "return", value, when: true })

export const truth = (run: Run, given: Value): boolean | Dynamic | Unknown => {
  const value = run.isDeclaring ? run.fixed(given) : given
  if (value instanceof Unknown) return value
  if (value instanceof Choice)
    return truth(
      run,
      choose(
        run,
        value.when,
        () => asValue(run, value.yes),
        () => asValue(run, value.no)
      )
    )
  if (!(value instanceof Dynamic)) return Boolean(value)
  const { env, path, parts } = value.facts
  // A secret that a test lists must be set.
  if (env && path !== env) return true
  if (env && !run.defaults.has(env)) run.defaults.set(env, "")
  return parts?.some((part) => typeof part === "string") || value
}
const asValue = (run: Run, value: Value): Value => not(run, not(run, value))

export const not = (run: Run, value: Value): Value => {
  const holds = truth(run, value)
  if (typeof holds === "boolean") return !holds
  if (holds instanceof Unknown) return holds
  const { state, opposite, type } = holds.facts
  return (
    opposite ??
    new Dynamic(`(!${holds.code})`, {
      type: "boolean",
      condition: negated(conditionIn(holds)),
      opposite: type === "boolean" ? holds : undefined,
      state: state && { ...state, isNegated: !state.isNegated }
    })
  )
}

/** Reads whether something holds of the page now. */
export const stateOf = (run: Run, holds: Expectation, timeoutMs?: number): Dynamic => {
  const name = run.fresh("holds")
  const to = (value: boolean) => run.capture(() => assign(run, [[name, value]]))
  const step = run.emit({ action: "if", condition: holds, timeoutMs, steps: to(true), else: to(false) })
  return variable(name, { type: "boolean", state: { step, holds, isNegated: false } })
}

interface Side {
  readonly steps: Array<Step>
  readonly changes: Changes
  readonly completion: Completion
  /** The test has failed on it. */
  readonly isDead: boolean
}

export const explore = (run: Run, work: () => Completion): Side => {
  if (run.nesting >= limits.nesting)
    throw new Exhausted(`Branches and loops are nested more than ${limits.nesting} deep`)
  let completion: Completion
  let isDead = false
  let changes: Changes = new Map()
  run.nesting++
  try {
    const steps = run.capture(() => {
      changes = run.journal.undoing(() => {
        try {
          completion = work()
        } catch (error) {
          if (error instanceof Unsupported) run.lose(error.reason)
          else if (error instanceof Halt) isDead = true
          else throw error
        }
      })
    })
    return { steps, changes, completion, isDead }
  } finally {
    run.nesting--
  }
}

export const holdable = (value: Value) => {
  try {
    return isData(value)
  } catch {
    return false
  }
}

/** Steps that give variables their values, all at once. */
export const assign = (run: Run, values: ReadonlyArray<readonly [string, Value]>): void => {
  const variables = values.map(([name, value]) => [
    name,
    run.json(value ?? (value === null ? null : new Dynamic("undefined")))
  ])
  if (values.length > 0) run.emitPure({ action: "set", variables: Object.fromEntries(variables) })
}

export const typeOf = (value: Value): Dynamic["facts"]["type"] => {
  const type = typeof value
  if (value instanceof Dynamic) return value.facts.type
  return type === "string" || type === "number" || type === "boolean"
    ? type
    : Array.isArray(value)
      ? "array"
      : undefined
}

/** The condition of `when ? a : b`, where that is `when && a` or `when || b`. */
const joined = (when: Dynamic, a: Value, b: Value) => {
  const [first, yes, no] = [when, a, b].map((it) => (it instanceof Dynamic ? conditionIn(it) : undefined))
  return b === when || b === false ? both(first, yes) : a === when || a === true ? either(first, no) : undefined
}

/** Goes on from two sides, of which the first ran if `when` is true. */
const merge = (run: Run, when: Dynamic | Unknown, yes: Side, no: Side): Completion => {
  if (yes.isDead || no.isDead) {
    const alive = yes.isDead ? no : yes
    for (const [slot, { value }] of alive.changes) run.journal.write(slot, value)
    return alive.completion
  }
  const hasSteps = yes.steps.length + no.steps.length > 0
  const merged = (first: Value, second: Value): Value => {
    const [a, b] = [first === absent ? undefined : first, second === absent ? undefined : second]
    if (a === b) return a
    if (when instanceof Unknown) return when
    if (a instanceof Unknown || b instanceof Unknown) return a instanceof Unknown ? a : b
    if (typeof a === "boolean" && typeof b === "boolean") return not(run, a ? not(run, when) : when)
    if (!holdable(a) || !holdable(b)) return new Choice(when, a, b)
    const type = typeOf(a) === typeOf(b) ? typeOf(a) : undefined
    // A text in a script could not be found again if it turned out to be a credential.
    const isText = typeof a === "string" && typeof b === "string" && !run.isSymbolic
    if (!hasSteps && !isText) return new Dynamic(js`(${when} ? ${a} : ${b})`, { type, condition: joined(when, a, b) })
    const name = run.fresh()
    yes.steps.push(...run.capture(() => assign(run, [[name, a]])))
    no.steps.push(...run.capture(() => assign(run, [[name, b]])))
    return variable(name, { type })
  }
  const left = (side: Side, slot: Slot) => (side.changes.get(slot) ?? slot).value
  const slots = new Set([...yes.changes.keys(), ...no.changes.keys()])
  const values = [...slots].map((slot) => [slot, merged(left(yes, slot), left(no, slot))] as const)
  for (const [slot, value] of values) run.journal.write(slot, value)

  const [a, b] = [yes.completion, no.completion]
  const jump = a ?? b
  if (!jump) return undefined
  if (a && b && a.kind !== b.kind) {
    run.lose(`One side of a condition leaves by ${a.kind} and the other by ${b.kind}`)
    return undefined
  }
  const taken = merged(a?.when ?? false, b?.when ?? false)
  const value = a && b ? merged(a.value, b.value) : jump.value
  if (taken === true || taken instanceof Dynamic) return { kind: jump.kind, value, when: taken }
  return { kind: jump.kind, value, when: undecided(run, when) }
}

/** Stands in for a condition that cannot be followed, so that what it guards is kept for whoever resolves the loss. */
export const undecided = (run: Run, when: Value) => {
  if (when instanceof Unknown && when.kind !== "reported") run.lose(when.reason)
  return flag("false")
}

export const conditionOf = (run: Run, when: Dynamic): Expectation => {
  const condition = conditionIn(when)
  if (!condition || condition.isNarrow) return { variable: { [run.hold(when)]: { truthy: true } } }
  const premises = premisesOf(condition)
  if (Object.keys(premises).length > 0) run.emit({ action: "expect", variable: premises, timeoutMs: 0 })
  return { variable: condition.checks }
}

/** Follows one side of a condition that is known, and both sides of one that is not. */
export const branch = (run: Run, test: Value, onYes: () => Completion, onNo: () => Completion): Completion => {
  const when = truth(run, test)
  if (typeof when === "boolean") return when ? onYes() : onNo()
  const { doubt } = run
  if (run.isDeclaring)
    run.doubt = when instanceof Unknown ? when.reason : "It is declared under a condition that varies"
  const [yes, no] = [explore(run, onYes), explore(run, onNo)]
  run.doubt = doubt
  const completion = merge(run, when, yes, no)
  const made = [...yes.steps, ...no.steps]
  if (when instanceof Unknown ? run.hasEffect(made) : made.length > 0) {
    const known = when instanceof Unknown ? undecided(run, when) : when
    const { state } = known.facts
    const isFresh = state && run.steps.at(-1) === state.step && !state.step.timeoutMs
    const [steps, others] = isFresh && state.isNegated ? [no.steps, yes.steps] : [yes.steps, no.steps]
    run.emit({ action: "if", condition: isFresh ? state.holds : conditionOf(run, known), steps, else: others })
  }
  if (yes.isDead && no.isDead) throw new Halt()
  return completion
}

/** What a function gives when its body has completed so. */
export const resultOf = (run: Run, completion: Completion, otherwise?: Value): Value => {
  if (!completion) return otherwise
  const { when, value } = completion
  return when === true
    ? value
    : choose(
        run,
        when,
        () => value,
        () => otherwise
      )
}

export const choose = (run: Run, test: Value, yes: () => Value, no: () => Value): Value =>
  branch(
    run,
    test,
    () => returning(yes()),
    () => returning(no())
  )?.value

/** Goes on with the rest of a block, unless it has been left. */
export const andThen = (run: Run, completion: Completion, rest: () => Completion): Completion =>
  completion ? branch(run, completion.when, () => ({ ...completion, when: true }), rest) : rest()

/** `try` and `catch`. */
export const attempt = (run: Run, work: () => Completion, recover: () => Completion): Completion => {
  const start = run.ticks
  const tried = explore(run, work)
  const end = run.ticks
  const acting = tried.steps.filter((step) => run.hasEffect([step]) || step.action === "script")
  const keep = (side: Side) => {
    run.steps.push(...side.steps)
    for (const [slot, { value }] of side.changes) run.journal.write(slot, value)
    if (side.isDead) throw new Halt()
    return side.completion
  }
  if (acting.length === 0) return keep(tried)
  if (acting.length === 1 && acting[0]?.action === "fail") {
    keep({ ...tried, steps: [], isDead: false })
    return recover()
  }
  const caught = explore(run, () => {
    for (const [slot, { value, tick }] of tried.changes)
      if (tick < end)
        run.journal.write(slot, tick === start ? value : new Unknown("A value depends on where a try block failed"))
    return recover()
  })
  if (caught.isDead) return keep(tried)
  const name = run.fresh("passed")
  const completion = merge(run, variable(name, { type: "boolean" }), tried, caught)
  tried.steps.push(...run.capture(() => assign(run, [[name, true]])))
  caught.steps.push(...run.capture(() => assign(run, [[name, false]])))
  run.emit({ action: "try", steps: tried.steps, else: caught.steps })
  return completion
}

/** Repeats the steps of some work until they pass together. */
export const retrying = <A>(run: Run, timeoutMs: number | undefined, work: () => A): A => {
  const steps: Array<Step> = []
  try {
    return run.into(steps, work)
  } finally {
    if (steps.every((step) => step.action === "unconverted" || step.action === "fail")) run.steps.push(...steps)
    else run.emit({ action: "retry", steps, timeoutMs })
  }
}

/** What a callback does to values that are known only when it is called. It must make no step and change nothing. */
export const purely = (run: Run, work: () => Value): Value | undefined => {
  const { isSymbolic } = run
  run.isSymbolic = true
  const { steps, changes, completion } = explore(run, () => returning(work() ?? null))
  run.isSymbolic = isSymbolic
  return steps.length === 0 && changes.size === 0 ? completion?.value : undefined
}

/** A value that is neither undefined nor null. */
export const isPresent = (run: Run, given: Value): Value => {
  const value = run.isDeclaring ? run.fixed(given) : given
  if (value instanceof Unknown) return value
  if (value instanceof Choice)
    return choose(
      run,
      value.when,
      () => isPresent(run, value.yes),
      () => isPresent(run, value.no)
    )
  if (!(value instanceof Dynamic)) return !isPrimitive(value) || (value !== undefined && value !== null)
  const { env, type, orEmpty } = value.facts
  return env ? truth(run, value) : type || orEmpty ? true : flag(js`${value} != null`, on(value, present))
}
