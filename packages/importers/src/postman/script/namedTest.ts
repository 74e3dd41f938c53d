import type { Step } from "@vera/core/steps"
import { guarded } from "../../code/language/expressions.ts"
import { Halt, type Run } from "../../code/Run.ts"
import { titleOf } from "../../code/suite/Suite.ts"
import { asserted } from "../../code/value/Condition.ts"
import type { Value } from "../../code/value/Value.ts"

/** In place, since a step that only works out a value is known by its identity. */
const soften = (steps: ReadonlyArray<Step>, note: string | undefined) => {
  for (const step of steps) {
    // What fails in a `try` block must reach its `catch`.
    if (step.action === "try") soften(step.else ?? [], note)
    else if ("steps" in step) soften([...step.steps, ...(("else" in step && step.else) || [])], note)
    else if (step.soft || step.action === "http" || step.action === "unconverted") continue
    else if (step.action === "set") Object.assign(step, { soft: JSON.stringify(step).includes("{{") || undefined })
    else Object.assign(step, { soft: true, note, timeoutMs: undefined })
  }
}

/** Whether a step only expects a path to lead somewhere, which the next step cannot pass without. */
const isImplied = (step: Step, next: Step | undefined) => {
  if (step.action !== "expect" || next?.action !== "expect" || next.soft) return false
  const [[holder, matcher] = [], ...more] = Object.entries(step.variable ?? {})
  const checks = next.variable ?? {}
  return !step.soft && more.length === 0 && matcher === exists && asserted({ checks, holder }) === checks
}

/** The check that a script makes by reading a body as JSON. */
export const exists = { exists: true }

/** Follows a `pm.test`, or with no title a whole script. Postman reports one that fails and goes on, as `soft` steps do. */
export const namedTest = (run: Run, title: Value, work: () => unknown): undefined => {
  const steps: Array<Step> = []
  try {
    run.into(steps, () => guarded(run, () => void work()))
  } catch (error) {
    if (!(error instanceof Halt)) throw error
  } finally {
    const kept = steps.filter((step, at) => !isImplied(step, steps[at + 1]))
    soften(kept, titleOf(run, title))
    run.steps.push(...kept)
  }
}
