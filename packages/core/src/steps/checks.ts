import { isMatcherList } from "./describeStep.ts"
import type { Matcher } from "./Matcher.ts"
import type { Expectation, Step } from "./Step.ts"
import type { StepResult } from "./StepRun.ts"
import type { StepTest } from "./StepTest.ts"
import type { Pattern, Target } from "./Target.ts"
import { walkSteps } from "./walkSteps.ts"

/** Whether a matcher needs something to be there, as `"Mug"` does and `{ not: "Mug" }` and `0` do not. */
const needsSomething = (matcher: Matcher | undefined): boolean => {
  if (typeof matcher !== "object" || matcher === null) return Boolean(matcher)
  if (isMatcherList(matcher)) return matcher.length > 0
  const { equals, contains, regex, oneOf, gt, gte, exists, truthy, schema, length, all = [] } = matcher
  return (
    [equals, contains, regex, oneOf, gte, exists, truthy, schema, gt !== undefined].some(Boolean) ||
    [length, ...all].some(needsSomething)
  )
}

export const expectsPresence = (expectation: Expectation): boolean => {
  const { target, visible, attached, inViewport, count, text, title, dialog } = expectation
  const ofOne = ["value", "attribute", "property", "css", "hasClass", "enabled", "editable", "checked"] as const
  return (
    [visible, attached, inViewport, count, text, title, dialog].some(needsSomething) ||
    (target !== undefined && ofOne.some((name) => expectation[name] !== undefined))
  )
}

const findsSomething = (step: Step): boolean => {
  if (step.action === "expect") return expectsPresence(step)
  if (step.action === "script") return needsSomething(step.expect)
  if (step.action === "http" || step.action === "awaitRequest")
    return (
      step.store !== undefined || [step.expect?.text, ...Object.values(step.expect?.json ?? {})].some(needsSomething)
    )
  return "target" in step && step.target !== undefined && !(step.action === "store" && step.from === "count")
}

/** Whether a test's `steps` would pass on a page that is blank, broken or logged out, since they look for nothing. */
export const findsNothing = ({ steps, groups }: StepTest): boolean =>
  !walkSteps({ steps, groups }).some(({ step }) => findsSomething(step))

/** Whether a step, with its placeholders filled in, looks for an empty text, which every text holds. */
export const seeksEmptyText = (step: Step): boolean =>
  /"(contains|regex)":""/.test(JSON.stringify(step.action === "expect" ? step : "expect" in step && step.expect) ?? "")

const isEmpty = (pattern: Pattern | undefined) =>
  typeof pattern === "string" ? pattern.trim() === "" : pattern?.regex === ""

const hasEmptyText = (target: Target | undefined): boolean => {
  if (!target) return false
  const { name, label, text, placeholder, altText, title, exact, hasText, within, frame, has, hasNot, and, or } = target
  return (
    [hasText, ...(exact ? [] : [name, label, text, placeholder, altText, title])].some(isEmpty) ||
    [within, frame, has, hasNot, and, or].some(hasEmptyText)
  )
}

/** Whether a step, with its placeholders filled in, picks its element by an empty text, which every element holds. */
export const targetsEmptyText = (step: Step): boolean =>
  ("target" in step && hasEmptyText(step.target)) || (step.action === "drag" && hasEmptyText(step.to))

/**
 * Whether a test has assertions in its `steps` and got past all of them with none holding, by `if`, `try` or `repeat`.
 * One with a `fail` step makes its checks in its conditions.
 */
export const checkedNothing = ({ steps, groups }: StepTest, results: ReadonlyArray<StepResult>): boolean => {
  const written = walkSteps({ steps, groups })
  const assertions = written.filter(
    ({ step }) => step.action === "expect" || ("expect" in step && step.expect !== undefined)
  )
  const paths = new Set(assertions.map(({ path }) => JSON.stringify(path)))
  return (
    paths.size > 0 &&
    !written.some(({ step }) => step.action === "fail") &&
    !results.some(({ path, status }) => status === "passed" && paths.has(JSON.stringify(path)))
  )
}

export const isAssertion = (step: Step): boolean =>
  step.action === "expect" || ("expect" in step && step.expect !== undefined)
