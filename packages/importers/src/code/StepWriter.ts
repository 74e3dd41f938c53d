import type { Step } from "@vera/core/steps"

/** Collects the steps that some code comes to, and names their variables. */
export class StepWriter {
  steps: Array<Step> = []
  names = 0

  fresh(hint = "value"): string {
    return `${hint}_${++this.names}`
  }

  /** The steps that some work makes, kept apart. */
  capture(work: () => void): Array<Step> {
    const steps: Array<Step> = []
    this.into(steps, work)
    return steps
  }

  /** Does some work whose steps go to this list, which keeps them if the work throws. */
  into<A>(steps: Array<Step>, work: () => A): A {
    const outer = this.steps
    this.steps = steps
    try {
      return work()
    } finally {
      this.steps = outer
    }
  }
}
