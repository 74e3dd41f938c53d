import type { Conditions, Matcher } from "@vera/core/steps"
import { fields } from "../../source/loose.ts"
import { Dynamic, type Value } from "./Value.ts"

export type Checks = Readonly<Record<string, Matcher>>

/** A truth as checks of variables, which steps judge with no script and so with no browser. */
export interface Condition {
  /** By path. All must hold. */
  readonly checks: Checks
  /** JavaScript throws unless this path leads to something, where a check just finds nothing. */
  readonly holder: string | undefined
  /** JavaScript throws, or makes text of a value, unless these hold. */
  readonly guard?: Checks | undefined
  /** The checks may hold where the guard does not. */
  readonly needsGuard?: boolean | undefined
  /** The checks miss some values of which it is true, so they can assert it, and neither deny it nor branch on it. */
  readonly isNarrow?: boolean | undefined
}

export const present: Conditions = { exists: true, not: { type: "null" } }

export const textOrList: Conditions = { schema: { type: ["string", "array"] } }

/** The path by which a check can find a value. A secret is no variable. */
export const pathIn = (value: Value): string | undefined =>
  value instanceof Dynamic && !value.facts.path?.startsWith("secret.") ? value.facts.path : undefined

/** Undefined for a value that no path leads to. */
export const on = (subject: Value, matcher: Matcher): Condition | undefined => {
  const path = pathIn(subject)
  return path && subject instanceof Dynamic ? { checks: { [path]: matcher }, holder: subject.facts.holder } : undefined
}

/** A condition whose checks hold only where the subject fits the guard. */
export const guarded = (condition: Condition | undefined, subject: Value, guard: Matcher): Condition | undefined =>
  condition && { ...condition, guard: on(subject, guard)?.checks }

export const conditionIn = (value: Dynamic): Condition | undefined =>
  value.facts.condition ?? on(value, { truthy: true })

const opposite = (matcher: Matcher): Matcher => {
  const [[key, value] = [], ...more] = Object.entries(fields(matcher))
  if (more.length === 0 && (key === "truthy" || key === "exists")) return { [key]: !value }
  return more.length === 0 && key === "not" ? (value as Matcher) : { not: matcher }
}

/** Checks cannot say that one of two variables is otherwise. */
export const negated = (condition: Condition | undefined): Condition | undefined => {
  const [only, ...more] = Object.entries(condition?.checks ?? {})
  if (!condition || condition.isNarrow || !only || more.length > 0) return undefined
  return { ...condition, checks: { [only[0]]: opposite(only[1]) }, needsGuard: true }
}

const together = (a: Checks, b: Checks): Checks => {
  const checks = { ...a }
  for (const [path, matcher] of Object.entries(b))
    checks[path] = checks[path] === undefined ? matcher : { all: [checks[path], matcher] }
  return checks
}

const holdsOfNothing = (matcher: Matcher): boolean => {
  if (typeof matcher !== "object" || matcher === null || Array.isArray(matcher)) return matcher === null
  const { not, all = [], exists, truthy, strict: _, ...others } = fields(matcher) as Conditions
  const isOpen = !exists && !truthy && Object.values(others).every((it) => it === undefined)
  return isOpen && all.every(holdsOfNothing) && (not === undefined || !holdsOfNothing(not))
}

const isPresentUnder = (checks: Checks, holder: string) =>
  Object.entries(checks).some(
    ([path, matcher]) =>
      path.startsWith(holder) && /^($|[.[])/.test(path.slice(holder.length)) && !holdsOfNothing(matcher)
  )

/** The checks that fail wherever JavaScript finds the condition false, or throws. */
export const asserted = ({ checks: own, holder, guard, needsGuard }: Condition): Checks => {
  const checks = guard && needsGuard ? together(own, guard) : own
  return holder === undefined || isPresentUnder(checks, holder) ? checks : together(checks, { [holder]: present })
}

/** What must hold before a condition can be judged at all. */
export const premisesOf = ({ holder, guard = {} }: Condition): Checks =>
  holder ? together({ [holder]: present }, guard) : guard

/** Whether JavaScript, having found `a` true, cannot throw in `b` for want of its holder. */
const provides = (a: Condition, { holder }: Condition) =>
  holder === undefined || holder === a.holder || isPresentUnder(asserted(a), holder)

export const both = (a: Condition | undefined, b: Condition | undefined): Condition | undefined => {
  if (!a || !b) return undefined
  const checks = together(a.checks, asserted(b))
  const isNarrow = a.isNarrow || b.isNarrow || !provides(a, b)
  if (!b.guard) return { ...a, checks, isNarrow }
  // The second guard counts only where `a` holds, which checks can say only of one variable.
  const broken = negated({ checks: b.guard, holder: undefined })
  const safe = broken && negated({ checks: together(a.checks, broken.checks), holder: undefined })
  return { ...a, checks, guard: together(a.guard ?? {}, safe?.checks ?? {}), isNarrow: isNarrow || !safe }
}

/** Of two conditions on one variable. */
export const either = (a: Condition | undefined, b: Condition | undefined): Condition | undefined => {
  if (!a || !b) return undefined
  const checks = asserted(b.holder === a.holder ? { ...b, holder: undefined } : b)
  return negated(both(negated(a), negated({ checks, holder: undefined, isNarrow: b.isNarrow })))
}

/** Checks of the variable `item`, as a check of each item of a list. Undefined if they read another variable. */
export const ofEach = (item: string, checks: Checks): Conditions | undefined => {
  const paths = Object.keys(checks).map((path) => (path.startsWith(item) ? `$${path.slice(item.length)}` : ""))
  const isOwn = paths.length > 0 && paths.every((it) => /^\$($|[.[])/.test(it))
  if (!isOwn || JSON.stringify(checks).includes(`{{${item}`)) return undefined
  return { each: Object.fromEntries(Object.values(checks).map((matcher, at) => [paths[at], matcher])) }
}
