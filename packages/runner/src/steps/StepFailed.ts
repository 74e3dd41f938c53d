import type { Failure, Target } from "@vera/core/steps"

export interface FailureFacts {
  readonly expected?: string | undefined
  readonly seen?: string | undefined
  /** The target that found nothing, or too much. */
  readonly target?: Target | undefined
}

/** A step did not do what it should. Its texts are whole and unredacted until `explain` has been at them. */
export class StepFailed extends Error {
  readonly kind: Failure["kind"]
  readonly facts: FailureFacts

  constructor(kind: Failure["kind"], message: string, facts: FailureFacts = {}) {
    super(message)
    this.kind = kind
    this.facts = facts
  }
}

/** The first line of an error, without the name of the Playwright call that threw it. */
export const reasonOf = (error: unknown): string => {
  const cause = error instanceof AggregateError ? error.errors[0] : error
  const [line = ""] = (cause instanceof Error ? cause.message : String(cause)).split("\n", 1)
  return line.replace(/^(\w+\.\w+: )?(Error: )*/, "")
}
