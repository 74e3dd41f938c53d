import type { Secrets } from "@vera/catalog/inside"
import { type Artifact, type EvidenceMode, type Failure, needsBrowser, type Step } from "@vera/core/steps"
import type { Download, Page } from "playwright-core"
import { learnText } from "../secrets/learn.ts"
import type { StepEvent, StepObserver } from "../steps/StepObserver.ts"
import type { Redactor } from "../steps/StepSetting.ts"
import { asText } from "./asText.ts"
import { atBest } from "./atBest.ts"
import { learnKept } from "./learnKept.ts"
import { Film } from "./picture/Film.ts"
import { Traffic } from "./Traffic.ts"
import type { LoggedStep } from "./trace/buildTrace.ts"
import type { Attachment } from "./writeEvidence.ts"

export interface EvidenceSetting {
  /** Undefined for a test that needs no browser. */
  readonly page: Page | undefined
  readonly mode: EvidenceMode
  /** Is taught the cookies and tokens that are issued during the attempt, in every mode. */
  readonly redactor: Secrets
  /** For this attempt alone. It is created only if something is kept. */
  readonly folder: string
  readonly title: string
  /** A retry is likely to fail, so it is watched as closely as in the mode `always`. */
  readonly isRetry?: boolean | undefined
  /** Something reads the page, so even a pass must teach the redactor all that it can. */
  readonly isObserved?: boolean | undefined
}

export interface EvidenceWatch {
  readonly observer: StepObserver
  /** For the steps. It learns the tokens in a text before it masks it. */
  readonly redactor: Redactor
  /** Teaches the redactor what has passed so far. */
  readonly learn: () => Promise<unknown>
  /** Call it once, before the page is reset and before the run is redacted. It leaves no listener behind. */
  readonly finish: (outcome: {
    readonly failure?: Failure | undefined
    readonly values?: Readonly<Record<string, unknown>> | undefined
    /** Something that a pass keeps of the page could be a secret. */
    readonly mayHoldSecret?: boolean | undefined
  }) => Promise<Array<Artifact>>
}

const limitMs = 3_000
/** For a second question to a page that may be hung. */
const briefMs = 500
const framePauseMs = { thorough: 250, cheap: 1_000 }
/** A step's own picture waits for a frame that is being taken, so a step that is merely unhurried gets none. */
const firstFrameMs = 600
const maxDownloadBytes = 5_000_000

const holdsSteps = (step: Step) => step.action === "use" || "steps" in step
const showsChange = (step: Step) => !holdsSteps(step) && step.action !== "screenshot" && needsBrowser({ steps: [step] })
/** These take long in tests that pass. */
const isSlowByNature = (step: Step) => holdsSteps(step) || /^(goto|reload|wait|http)$/.test(step.action)

const readDownload = async (download: Download) => {
  const chunks: Array<Buffer> = []
  let size = 0
  for await (const chunk of await download.createReadStream()) {
    size += chunk.length
    if (size > maxDownloadBytes) return undefined
    chunks.push(chunk)
  }
  return asText(Buffer.concat(chunks))
}

/**
 * Gathers the evidence of one attempt in memory, and writes it redacted at the end. In the mode `failures` a first
 * attempt logs its steps, requests and console, and takes no picture until a step stalls or fails.
 */
export const watchEvidence = (setting: EvidenceSetting): EvidenceWatch => {
  const { mode, redactor, title } = setting
  const isThorough = mode === "always" || (mode === "failures" && setting.isRetry === true)
  const startedAtMs = Date.now()
  const traffic = new Traffic(redactor, isThorough)
  const film = new Film(redactor)
  const steps = new Map<number, LoggedStep>()
  const open: Array<number> = []
  const attachments: Array<Attachment> = []
  let { page } = setting
  let failureShotAt = -1
  /** A `screenshot` step asks for its picture whatever the verdict. */
  let wasAsked = false
  if (page) traffic.watch(page.context())

  const stepName = (index: number) => `step-${String(index + 1).padStart(2, "0")}`
  const learnAll = () => Promise.all([traffic.complete("ended", limitMs), learnKept(page, redactor, limitMs)])
  const shootFailure = async (step: number) => {
    failureShotAt = step
    // Clean-up steps may navigate, which discards the style sheets and pictures that the snapshot needs.
    const reading = learnAll()
    if (page) await film.take(page, { step, name: `${stepName(step)}-failed` }, limitMs)
    await reading
  }
  const turnTo = (event: StepEvent) => {
    page = event.page ?? page
    if (page) traffic.watch(page.context())
  }

  const learner: StepObserver = {
    beforeStep: turnTo,
    // A failure's texts are cut short next, after which a token in them could no longer be recognised.
    afterStep: ({ result }) => result.status === "failed" && learnAll(),
    onExchange: (exchange) => traffic.addExchange(exchange)
  }
  const recorder: StepObserver = {
    ...learner,
    beforeStep: (event) => {
      const { index, step } = event
      turnTo(event)
      steps.set(index, { index, step, title: event.title, parent: open.at(-1), startedAtMs: Date.now() })
      open.push(index)
      if (page && isThorough && showsChange(step)) film.roll(page, firstFrameMs, framePauseMs.thorough)
    },
    onStall: ({ step }) => page && !isThorough && !isSlowByNature(step) && film.roll(page, 0, framePauseMs.cheap),
    afterStep: async (event) => {
      const { index, step, result } = event
      film.stop()
      turnTo(event)
      open.pop()
      Object.assign(steps.get(index) ?? {}, { endedAtMs: Date.now(), status: result.status })
      // A group fails with the step in it that did, and `try` and `retry` may get over a failure.
      const isCaught = open.some((it) => /^(try|retry)$/.test(steps.get(it)?.step.action ?? ""))
      if (result.status === "failed" && failureShotAt < index && !isCaught) await shootFailure(index)
      else if (page && isThorough && showsChange(step))
        await film.take(page, { step: index, name: stepName(index) }, limitMs)
    },
    beforeSecret: (locator) => film.conceal(locator, limitMs),
    onScreenshot: async ({ page, locator, name, fullPage }, { index }) => {
      wasAsked = true
      const box = await atBest(
        limitMs,
        locator?.scrollIntoViewIfNeeded().then(() => locator.boundingBox())
      )
      const crop = box ? ([box.x, box.y, box.x + box.width, box.y + box.height] as const) : undefined
      await film.take(page, { step: index, name: name ?? stepName(index), fullPage, crop }, 3 * limitMs)
    },
    onDownload: async (download, { index }) => {
      const text = await atBest(limitMs, readDownload(download))
      if (text !== undefined) attachments.push({ step: index, name: download.suggestedFilename(), text })
    }
  }

  const finish: EvidenceWatch["finish"] = async ({ failure, values = {}, mayHoldSecret }) => {
    film.stop()
    const keeps = mode === "always" || (mode === "failures" && (failure !== undefined || wasAsked))
    try {
      if (!keeps && !failure && !setting.isObserved && !mayHoldSecret && Object.keys(values).length === 0) return []
      if (keeps && failure && failureShotAt < 0) await shootFailure(failure.step)
      await Promise.all([
        traffic.complete("all", limitMs),
        film.settle(limitMs),
        learnKept(page, redactor, failure ? briefMs : limitMs)
      ])
    } finally {
      traffic.stop()
    }
    if (!keeps) return []
    const { writeEvidence } = await import("./writeEvidence.ts")
    const browserName = page && (page.context().browser()?.browserType().name() ?? "chromium")
    const log = { steps: [...steps.values()], calls: traffic.calls, remarks: traffic.remarks, shots: [...film.shots] }
    return writeEvidence({ title, browserName, startedAtMs, failure, ...log }, attachments, setting)
  }

  const mask = (text: string) => {
    learnText(redactor, text)
    return redactor.mask(text)
  }
  return {
    observer: mode === "never" ? learner : recorder,
    redactor: { add: (value) => redactor.add(value), isIn: (text) => redactor.isIn(text), mask },
    learn: learnAll,
    finish
  }
}
