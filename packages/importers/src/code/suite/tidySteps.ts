import { append, closure } from "@vera/core/plain"
import { branchesOf, type Step } from "@vera/core/steps"
import { placeholders } from "../../rules/literal.ts"
import type { Run } from "../Run.ts"

const nestedIn = (step: Step): ReadonlyArray<Step> => branchesOf(step).flatMap(([, steps]) => steps)

export const everyStep = (steps: ReadonlyArray<Step>): Array<Step> =>
  steps.flatMap((step) => [step, ...everyStep(nestedIn(step))])

const rootOf = (path: string) => path.split(/[.[]/, 1)[0] ?? ""

/** The variables that a step itself reads. */
export const readBy = (step: Step): Array<string> => {
  const { variable = {} } =
    step.action === "expect"
      ? step
      : step.action === "if"
        ? step.condition
        : step.action === "repeat"
          ? (step.while ?? {})
          : {}
  const text = JSON.stringify({ ...step, steps: undefined, else: undefined, code: undefined })
  return [...Object.keys(variable), ...Array.from(text.matchAll(placeholders), (match) => `${match[1]}`)].map(rootOf)
}

/** The variables that a step itself sets. */
export const setBy = (step: Step): Array<string> =>
  step.action === "set"
    ? Object.keys(step.variables)
    : [...("store" in step ? Object.keys(step.store ?? {}) : []), ...("as" in step && step.as ? [step.as] : [])]

/** The variables on which the steps that act or assert depend. */
const liveIn = (run: Run, steps: ReadonlyArray<Step>) => {
  const needs = new Map<string, Array<string>>()
  const live = new Set<string>()
  const need = (name: string, names: Array<string>) => {
    for (const it of names) append(needs, name, it)
  }
  const visit = (step: Step, guards: Array<string>) => {
    const reads = [...guards, ...readBy(step)]
    if (step.action === "set")
      for (const [name, value] of Object.entries(step.variables))
        need(name, [...guards, ...readBy({ action: "set", variables: { value } })])
    else if (run.pure.has(step)) for (const name of setBy(step)) need(name, reads)
    else if (step.action !== "if") for (const name of reads) live.add(name)
    for (const inner of nestedIn(step)) visit(inner, step.action === "if" ? reads : guards)
  }
  for (const step of steps) visit(step, [])
  return closure(live, (name) => needs.get(name))
}

/** Drops what works out a value that nothing uses, and writes the commonest pairs of steps as one. */
export const tidySteps = (run: Run, lists: ReadonlyArray<ReadonlyArray<Step>>): Array<Array<Step>> => {
  const live = liveIn(run, lists.flat())
  const readers = new Map<string, number>()
  const like = (old: Step, step: Step) => {
    const frame = run.frames.get(old)
    if (frame) run.frames.set(step, frame)
    return step
  }
  const kept = <A>(values: Readonly<Record<string, A>> = {}) => {
    const entries = Object.entries(values).filter(([name]) => live.has(name))
    return entries.length > 0 ? Object.fromEntries(entries) : undefined
  }
  const prune = (step: Step): Step | undefined => {
    const isPure = run.pure.has(step) || step.action === "set"
    if (isPure && !setBy(step).some((name) => live.has(name))) return undefined
    if (step.action === "set") return { ...step, variables: kept(step.variables) ?? {} }
    if (step.action === "http" || step.action === "awaitRequest") return { ...step, store: kept(step.store) }
    if (step.action === "script" && step.as && !live.has(step.as)) return { ...step, as: undefined }
    if (!("steps" in step)) return step
    const steps = pruneAll(step.steps)
    if (step.action === "retry" || step.action === "repeat") return steps.length > 0 ? { ...step, steps } : undefined
    const others = pruneAll(step.else ?? [])
    if (steps.length + (step.action === "if" ? others.length : 0) === 0) return undefined
    return { ...step, steps, else: others.length > 0 ? others : undefined }
  }
  const pruneAll = (steps: ReadonlyArray<Step>): Array<Step> =>
    steps.flatMap((step) => {
      const pruned = prune(step)
      return pruned ? like(step, pruned) : []
    })

  /** A script whose result is only checked can check it itself, and run again until it holds. */
  const fused = (script: Step | undefined, check: Step | undefined) => {
    if (script?.action !== "script" || check?.action !== "expect" || !script.as || readers.get(script.as) !== 1)
      return undefined
    const expect = check.variable?.[script.as]
    return expect === undefined ? undefined : { ...script, as: undefined, expect }
  }
  const fusedRead = (read: Step | undefined, check: Step | undefined): Step | undefined => {
    if (read?.action !== "store" || check?.action !== "expect" || readers.get(read.as) !== 1) return undefined
    const matcher = check.variable?.[read.as]
    // An expectation of the URL would read a relative one as the app's.
    const isUrl = read.from === "url" && !/"equals":"(?!http)/.test(JSON.stringify(matcher ?? null))
    const key = isUrl ? "url" : read.from === "title" || read.from === "count" ? read.from : undefined
    return key && matcher !== undefined ? { action: "expect", target: read.target, [key]: matcher } : undefined
  }
  const join = (step: Step): Step => {
    if (!("steps" in step)) return step
    const [first, second, third] = step.steps
    if (step.action === "retry" && !third) {
      const only = second
        ? (fused(first, second) ?? fusedRead(first, second))
        : first?.action === "expect" && first.timeoutMs === 0
          ? first
          : undefined
      if (only) return { ...only, timeoutMs: step.timeoutMs }
    }
    const others = "else" in step && step.else ? { else: joinAll(step.else) } : {}
    return { ...step, steps: joinAll(step.steps), ...others }
  }
  const joinAll = (steps: ReadonlyArray<Step>): Array<Step> => steps.map((step) => like(step, join(step)))
  const pruned = lists.map(pruneAll)
  for (const name of everyStep(pruned.flat()).flatMap(readBy)) readers.set(name, (readers.get(name) ?? 0) + 1)
  return pruned.map(joinAll)
}
