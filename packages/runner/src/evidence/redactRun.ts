import type { Secrets } from "@vera/catalog/inside"
import type { Attempt, Failure, StepResult, StepRun } from "@vera/core/steps"
import { learnValue } from "../secrets/learn.ts"
import { maskValue } from "../secrets/maskValue.ts"

export const redactStep = (step: StepResult, redactor: Secrets): StepResult => ({
  ...step,
  title: redactor.mask(step.title)
})

export const redactFailure = (failure: Failure, redactor: Secrets): Failure => {
  learnValue(redactor, failure)
  return { ...maskValue(redactor, failure), kind: failure.kind }
}

const redactAttempt = ({ failure, ...attempt }: Attempt, redactor: Secrets): Attempt => ({
  ...attempt,
  ...(failure && { failure: redactFailure(failure, redactor) }),
  steps: attempt.steps.map((step) => redactStep(step, redactor))
})

/** Masks all that a run says, after learning the tokens in it, and drops the values that hold a secret. */
export const redactRun = (run: StepRun, redactor: Secrets): StepRun => {
  learnValue(redactor, [run.values, run.message, run.attempts])
  const values = Object.entries(run.values).filter((entry) => !redactor.isIn(JSON.stringify(entry[1]) ?? ""))
  return {
    ...run,
    name: redactor.mask(run.name),
    ...(run.message !== undefined && { message: redactor.mask(run.message) }),
    attempts: run.attempts.map((attempt) => redactAttempt(attempt, redactor)),
    values: Object.fromEntries(values)
  }
}
