import { describeStep, type StepTest } from "@vera/core/steps"
import { capped, type Reply, some } from "./Reply.ts"

export const stepLines = ({ setup = [], steps, cleanup = [] }: StepTest) => [
  ...setup.map((step) => `setup: ${describeStep(step)}`),
  ...steps.map(describeStep),
  ...cleanup.map((step) => `cleanup: ${describeStep(step)}`)
]

/** A test in few enough words for a person to say yes to. */
export const testPreview = (test: StepTest): Reply => ({
  name: test.name,
  role: test.role,
  tags: some(test.tags),
  rules: some(test.rules),
  steps: capped(stepLines(test), 60),
  warning: /"expect"|"waitFor|"action":"use"/.test(JSON.stringify(test))
    ? undefined
    : "It expects nothing, so it protects little."
})
