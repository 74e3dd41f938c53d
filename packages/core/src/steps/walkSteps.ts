import type { Expectation, Step } from "./Step.ts"
import type { StepPath } from "./StepRun.ts"
import type { StepGroup, StepTest } from "./StepTest.ts"

export type StepLists = Pick<StepTest, "setup" | "steps" | "cleanup" | "groups">

export interface PlacedStep {
  readonly step: Step
  readonly path: StepPath
}

export const groupOf = ({ groups = {} }: StepLists, name: string): StepGroup | undefined =>
  Object.hasOwn(groups, name) ? groups[name] : undefined

/** The lists of steps that a step holds, by their fields. */
export const branchesOf = (step: Step): ReadonlyArray<readonly ["steps" | "else", ReadonlyArray<Step>]> => [
  ...("steps" in step ? [["steps", step.steps] as const] : []),
  ...("else" in step && step.else ? [["else", step.else] as const] : [])
]

/** Every step that a test can run, once: both branches of an `if`, and a group's steps after its first `use`. */
export const walkSteps = (test: StepLists): ReadonlyArray<PlacedStep> => {
  const found: Array<PlacedStep> = []
  const used = new Set<string>()
  const visit = (steps: ReadonlyArray<Step> | undefined, list: StepPath) => {
    for (const [index, step] of (steps ?? []).entries()) {
      const path = [...list, index]
      found.push({ step, path })
      for (const [branch, inner] of branchesOf(step)) visit(inner, [...path, branch])
      if (step.action !== "use" || used.has(step.group)) continue
      used.add(step.group)
      visit(groupOf(test, step.group)?.steps, ["groups", step.group, "steps"])
    }
  }
  for (const list of ["setup", "steps", "cleanup"] as const) visit(test[list], [list])
  return found
}

const readsPage = ({ target, url, title, dialog }: Expectation) =>
  [target, url, title, dialog].some((field) => field !== undefined)

const needsPage = (step: Step): boolean => {
  switch (step.action) {
    case "expect":
      return readsPage(step)
    case "if":
      return readsPage(step.condition)
    case "repeat":
      return readsPage(step.while ?? {})
    case "try":
    case "retry":
    case "fail":
      return false
    case "store":
      return step.from !== "cookie" && step.from !== "cookies" && step.from !== "variable"
    case "wait":
      return step.until !== undefined
    default:
      return !["http", "set", "use", "setCookie", "clearCookies", "unconverted"].includes(step.action)
  }
}

/** False for a test of HTTP requests, cookies and variables alone. */
export const needsBrowser = (test: StepLists): boolean => walkSteps(test).some(({ step }) => needsPage(step))
