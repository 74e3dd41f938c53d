import { setTimeout as sleep } from "node:timers/promises"
import type { Secrets } from "@vera/catalog/inside"
import { VeraError } from "@vera/core"
import type { Inspection, InspectionRun, Narrowing, StepJob, StepRun } from "@vera/core/steps"
import type { BrowserContext, Page, Request } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"
import { learnKept } from "../evidence/learnKept.ts"
import { within } from "../inside/within.ts"
import { learnValue } from "../secrets/learn.ts"
import { maskValue } from "../secrets/maskValue.ts"
import { reasonOf } from "../steps/StepFailed.ts"
import type { StepObserver } from "../steps/StepObserver.ts"
import { readPage } from "./readPage.ts"

const quietMs = 80
/** React keeps a fallback up for 300 ms, although what it waited for has come. */
const afterAnswerMs = 400
/** A page that polls or ticks is never quiet. */
const maxSettleMs = 3000
const maxReadMs = 30_000

/** Reads the page of one run after its last step, or after the step that failed, and so before any clean-up. */
export class Inspector {
  private seen: Inspection | VeraError | undefined
  private redactor: Secrets | undefined
  private readonly loading = new Set<Request>()
  private answeredAtMs = 0
  private context: BrowserContext | undefined

  constructor(
    private readonly job: StepJob,
    private readonly narrowing: Narrowing
  ) {}

  private readonly onRequest = (request: Request) => {
    if (/^(document|script|stylesheet|fetch|xhr)$/.test(request.resourceType())) this.loading.add(request)
  }

  private readonly onAnswer = (request: Request) => {
    if (this.loading.delete(request)) this.answeredAtMs = performance.now()
  }

  private listen(context: BrowserContext | undefined) {
    if (context === this.context) return
    this.context
      ?.off("request", this.onRequest)
      .off("requestfinished", this.onAnswer)
      .off("requestfailed", this.onAnswer)
    this.loading.clear()
    this.context = context
      ?.on("request", this.onRequest)
      .on("requestfinished", this.onAnswer)
      .on("requestfailed", this.onAnswer)
  }

  /** A single-page app draws itself after `load`, and again after a click's request. */
  private async settle(page: Page) {
    const endsAtMs = performance.now() + maxSettleMs
    // biome-ignore lint/performance/useDomNodeTextContent: a page that holds only scripts has not been drawn yet
    const measure = () => [document.querySelectorAll("*").length, document.body?.innerText.length, location.href]
    let before: string | undefined
    while (performance.now() < endsAtMs) {
      const now = await atBest(maxSettleMs, page.evaluate(measure))
      const isAnswered = this.loading.size === 0 && performance.now() - this.answeredAtMs >= afterAnswerMs - quietMs
      const state = now?.[1] && isAnswered ? `${now}` : undefined
      if (state !== undefined && state === before) return
      before = state
      await sleep(quietMs)
    }
  }

  private async look(page: Page, redactor: Secrets) {
    const { test, environment } = this.job
    const read = async () => {
      await this.settle(page)
      await learnKept(page, redactor, maxSettleMs)
      return readPage(page, this.narrowing, redactor, test.testIdAttribute ?? environment.testIdAttribute)
    }
    const unread = (why: string) => new VeraError({ code: "run_failed", message: `The page could not be read: ${why}` })
    // The page may leave for another while it is read.
    const reading = read().catch((error) => (error instanceof VeraError ? Promise.reject(error) : read()))
    const safely = reading.catch((error) => (error instanceof VeraError ? error : unread(reasonOf(error))))
    this.seen =
      (await within(maxReadMs, safely)) ?? unread(`it took over ${maxReadMs / 1000} s. Narrow it with "within".`)
  }

  readonly observe = (redactor: Secrets): StepObserver => {
    this.redactor = redactor
    this.seen = undefined
    return {
      beforeStep: ({ page }) => this.listen(page?.context()),
      afterStep: async ({ page, path: [list, index], result }) => {
        const isLast = list === "steps" && index === this.job.test.steps.length - 1
        if (page && result.depth === 0 && list !== "cleanup" && (isLast || result.status === "failed"))
          await this.look(page, redactor)
      }
    }
  }

  stop(): void {
    this.listen(undefined)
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
