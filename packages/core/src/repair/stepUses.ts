import { canonical } from "../plain.ts"
import { expectsPresence, isAssertion } from "../steps/checks.ts"
import type { Expectation, Step } from "../steps/Step.ts"
import type { StepResult } from "../steps/StepRun.ts"
import type { StepTest } from "../steps/StepTest.ts"
import { type Target, ways } from "../steps/Target.ts"
import { walkSteps } from "../steps/walkSteps.ts"
import { partsOf } from "./criteriaOf.ts"
import type { Use } from "./Loss.ts"

export const targetAt = (step: Step, field: "target" | "to"): Target | undefined => {
  if (field === "to") return step.action === "drag" ? step.to : undefined
  return "target" in step ? step.target : undefined
}

/** Whether a step stands for all that its target finds. */
export const readsList = (step: Step): boolean =>
  step.action === "expect" &&
  (step.count !== undefined || /^\[|"(equals|contains)":\[/.test(JSON.stringify(step.text) ?? ""))

export const useOf = (step: Step): Use => {
  if (step.action !== "expect") return step.action === "store" || step.action === "script" ? "check" : "action"
  const { text, value, attribute, property, css, hasClass, enabled, editable, checked, focused, empty } = step
  const reads = [text, value, attribute, property, css, hasClass, enabled, editable, checked, focused, empty]
  return reads.some((it) => it !== undefined) ? "check" : "presence"
}

/** How one part of a target finds elements, without its filters. */
export const wayOf = (part: Target): string => canonical([...ways.map((way) => part[way]), part.name])

const passesOnNothing = (it: Expectation) =>
  it.target !== undefined &&
  !expectsPresence({ ...it, title: undefined, dialog: undefined }) &&
  [it.visible, it.attached, it.inViewport, it.count, typeof it.text === "object" ? it.text : undefined].some(
    (one) => one !== undefined
  )

/** The ways of the targets whose finding nothing fails no step: those of negative assertions, conditions and `try`. */
export const negativeWays = (test: StepTest): ReadonlySet<string> => {
  const targets = walkSteps(test).flatMap(({ step }) => {
    if (step.action === "if") return step.condition.target ?? []
    if (step.action === "try") return walkSteps(step).flatMap((it) => targetAt(it.step, "target") ?? [])
    if (step.action === "repeat") return step.while?.target ?? []
    if (step.action === "store" && step.from === "count") return step.target ?? []
    return (step.action === "expect" && passesOnNothing(step) && step.target) || []
  })
  return new Set(targets.flatMap(partsOf).map(wayOf))
}

/** Whether an assertion held, outside clean-up, at or after the first use of the step at this path. */
export const isAssertedAfter = (
  test: StepTest,
  results: ReadonlyArray<StepResult>,
  path: StepResult["path"]
): boolean => {
  const assertions = new Set(walkSteps(test).flatMap((it) => (isAssertion(it.step) ? it.path.join() : [])))
  const cleanup = results.findIndex((it) => it.path[0] === "cleanup")
  const body = cleanup < 0 ? results : results.slice(0, cleanup)
  const first = body.findIndex((it) => it.path.join() === path.join())
  return first >= 0 && body.slice(first).some((it) => it.status === "passed" && assertions.has(it.path.join()))
}
