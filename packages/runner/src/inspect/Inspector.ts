import type { Secrets } from "@vera/catalog/inside"
import { runToPromise, VeraError } from "@vera/core"
import type { Inspection, InspectionRun, Narrowing, Step, StepJob, StepResult, StepRun } from "@vera/core/steps"
import type * as Effect from "effect/Effect"
import type { Page } from "playwright-core"
import { redactRun } from "../evidence/redactRun.ts"
import { within } from "../inside/within.ts"
import type { Observed } from "../run/StepRunner.ts"
import { learnValue } from "../secrets/learn.ts"
import { maskValue } from "../secrets/maskValue.ts"
import { reasonOf } from "../steps/StepFailed.ts"
import type { StepObserver } from "../steps/StepObserver.ts"
import { Activity } from "./Activity.ts"
import { readPage } from "./readPage.ts"

const maxReadMs = 30_000

/** What to do next on a page that has been read. The steps are neither checked nor prepared for. */
export interface Further {
  readonly steps: ReadonlyArray<Step>
  readonly narrowing: Narrowing
}

export type GoOn = (soFar: InspectionRun) => Effect.Effect<Further | undefined>

/** Reads the page of one run after its last step, or after the step that failed, and so before any clean-up. */
export class Inspector {
  /** The one to run. Its list of steps grows as the inspection goes on, which the interpreter follows. */
  readonly job: StepJob
  private readonly steps: Array<Step>
  private readonly activity = new Activity()
  private seen: Inspection | VeraError | undefined
  private redactor: Secrets | undefined

  constructor(
    job: StepJob,
    private narrowing: Narrowing,
    private readonly goOn?: GoOn
  ) {
    this.steps = [...job.test.steps]
    this.job = { ...job, test: { ...job.test, steps: this.steps } }
  }

  private async look(page: Page, redactor: Secrets, { learn }: Observed) {
    const { test, environment } = this.job
    const read = async () => {
      await this.activity.settle(page)
      await learn()
      return readPage(page, this.narrowing, redactor, test.testIdAttribute ?? environment.testIdAttribute)
    }
    const unread = (why: string) => new VeraError({ code: "run_failed", message: `The page could not be read: ${why}` })
    // The page may leave for another while it is read.
    const reading = read().catch((error) => (error instanceof VeraError ? Promise.reject(error) : read()))
    const safely = reading.catch((error) => (error instanceof VeraError ? error : unread(reasonOf(error))))
    this.seen =
      (await within(maxReadMs, safely)) ?? unread(`it took over ${maxReadMs / 1000} s. Narrow it with "within".`)
  }

  /** Hands over what was seen, and gives whether the same page is to be read again. */
  private async askFurther(steps: Array<StepResult>, redactor: Secrets, { learn, signal }: Observed) {
    if (!this.goOn || this.seen instanceof VeraError || steps.some(({ status }) => status === "failed")) return false
    // The page may have come by a token while it was read.
    await learn()
    const durationMs = steps.reduce((sum, it) => sum + (it.depth === 0 ? it.durationMs : 0), 0)
    const attempts = [{ steps, durationMs, artifacts: [] }]
    const run = redactRun({ name: this.job.test.name, status: "passed", durationMs, attempts, values: {} }, redactor)
    const further = await runToPromise(this.goOn(this.conclude(run)), signal).catch(() => undefined)
    if (!further) return false
    this.narrowing = further.narrowing
    this.steps.push(...further.steps)
    return further.steps.length === 0
  }

  readonly observe = (redactor: Secrets, observed: Observed): StepObserver => {
    const results: Array<StepResult> = []
    this.redactor = redactor
    this.seen = undefined
    this.activity.stop()
    return {
      beforeStep: ({ page }) => page && this.activity.watch(page),
      afterStep: async ({ page, index, path: [list, at], result }) => {
        results[index] = result
        const isLast = list === "steps" && at === this.steps.length - 1
        if (!page || result.depth > 0 || list === "cleanup" || !(isLast || result.status === "failed")) return
        do await this.look(page, redactor, observed)
        while (isLast && (await this.askFurther(results, redactor, observed)))
      }
    }
  }

  stop(): void {
    this.activity.stop()
  }

  conclude(run: StepRun): InspectionRun {
    const { seen, redactor } = this
    if (!seen || !redactor || run.status === "error" || run.status === "cancelled") return run
    if (seen instanceof VeraError)
      return run.status === "failed"
        ? run
        : { ...run, status: "error", code: seen.code, message: redactor.mask(seen.message) }
    learnValue(redactor, seen)
    // A masked target would find nothing.
    const elements = seen.elements.filter(({ target }) => !redactor.isIn(JSON.stringify(target)))
    const omitted = seen.omitted + seen.elements.length - elements.length
    return { ...run, page: maskValue(redactor, { ...seen, elements, omitted }) }
  }
}
