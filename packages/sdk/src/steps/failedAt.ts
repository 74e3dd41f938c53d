import type { LoadedTest } from "@vera/catalog/steps"
import type { StepRun } from "@vera/core/steps"

/** Where the step is written that last failed in a run. */
export const failedAt = (run: StepRun, loaded: LoadedTest | undefined): string | undefined => {
  const attempt = run.attempts.findLast((it) => it.failure)
  const step = attempt?.failure && attempt.steps[attempt.failure.step]
  return step && loaded?.placeOf(step.path)
}
