import type { VeraError } from "@vera/core"
import type { Matcher, StepOf } from "@vera/core/steps"
import type { Dialog } from "playwright-core"
import { mismatch } from "../match/matches.ts"
import { StepFailed } from "../StepFailed.ts"

interface Answer {
  readonly step: StepOf<"dialog">
  /** Tells whether the answer's secret may not go to the page that asks. */
  readonly refuse: ((dialog: Dialog) => VeraError | undefined) | undefined
}

const maxKept = 100

/** Answers dialogs as the test has said, and keeps their messages for it to check. */
export class Dialogs {
  private readonly answers: Array<Answer> = []
  private readonly unchecked: Array<string> = []
  private standing: Answer | undefined

  prepare(answer: Answer): void {
    if (answer.step.always) this.standing = answer
    else this.answers.push(answer)
  }

  /** Like Playwright, it lets a page be left and dismisses whatever else nobody expected. */
  answer(dialog: Dialog): VeraError | undefined {
    const isLeaving = dialog.type() === "beforeunload"
    const { step, refuse } = (isLeaving ? undefined : (this.answers.shift() ?? this.standing)) ?? {}
    const refused = refuse?.(dialog)
    if (!isLeaving && this.unchecked.length < maxKept) this.unchecked.push(dialog.message())
    const accepts = isLeaving || (step !== undefined && step.accept !== false && !refused)
    // The page may be gone, or its owner's listener may have answered first.
    void (accepts ? dialog.accept(step?.text) : dialog.dismiss()).catch(() => {})
    return refused
  }

  check(matcher: Matcher): StepFailed | undefined {
    const [message] = this.unchecked
    const failed = mismatch("The dialog's message", matcher, message, "loose")
    if (message === undefined && (failed || Reflect.get(Object(matcher), "exists") !== false))
      return new StepFailed("assertion", "No dialog has opened.", { expected: failed?.facts.expected })
    if (!failed) this.unchecked.shift()
    return failed
  }
}
