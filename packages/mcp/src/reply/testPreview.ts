import { isAssertion, type StepTest, walkSteps } from "@vera/core/steps"
import { capped, type Reply, some } from "./Reply.ts"

/** Each step whole: a title leaves out what is typed and much of what is expected, which is what a yes is given to. */
export const shownSteps = ({ setup = [], steps, cleanup = [] }: StepTest): Array<object> => [
  ...setup.map((step) => ({ setup: step })),
  ...steps,
  ...cleanup.map((step) => ({ cleanup: step }))
]

/** A test, for a person to say yes to. */
export const testPreview = (test: StepTest): Reply => ({
  name: test.name,
  role: test.role,
  tags: some(test.tags),
  rules: some(test.rules),
  skip: test.skip,
  steps: capped(shownSteps(test), 60),
  // A shared group is not part of the test, and may hold its assertions.
  warning: walkSteps(test).some(({ step }) => isAssertion(step) || step.action === "use")
    ? undefined
    : "It expects nothing, so it protects little."
})
