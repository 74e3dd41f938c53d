import { originHeaders } from "@vera/core"
import { type Attempt, needsBrowser, type Session, type StepJob } from "@vera/core/steps"
import type { Page } from "playwright-core"
import type { PageRequest } from "../driver/BrowserDriver.ts"
import { redactStep } from "../evidence/redactRun.ts"
import { watchEvidence } from "../evidence/watchEvidence.ts"
import { within } from "../inside/within.ts"
import { restoreSession } from "../roles/restoreSession.ts"
import { runSteps } from "../steps/runSteps.ts"
import { joinObservers } from "../steps/StepObserver.ts"
import type { StepsOutcome } from "../steps/StepSetting.ts"
import { TouchLog } from "../touch/TouchLog.ts"
import type { TestSetting } from "./runTest.ts"
import { footprintObserver, withPage } from "./withPage.ts"

export interface AttemptSetting extends TestSetting {
  readonly secrets: Readonly<Record<string, string>>
  /** Counts from 0. */
  readonly number: number
  /** For the attempt's artifacts. */
  readonly artifactsFolder: string
  readonly session?: Session | undefined
  /** Has the last use of the page. */
  readonly beforeRelease?: ((page: Page) => Promise<void>) | undefined
}

export type AttemptOutcome = Attempt &
  Pick<StepsOutcome, "values" | "session"> & { readonly touchLog?: TouchLog | undefined }

/** How long the clean-up of a cancelled test may take. */
const cleanupGraceMs = 5000
const restoreTimeoutMs = 30_000

export const pageRequest = ({ test, environment, variables }: Omit<StepJob, "evidence">): PageRequest => ({
  browser: environment.browser ?? "chromium",
  emulation: { ...environment.emulate, ...test.emulate },
  baseUrl: environment.baseUrl,
  // No reset makes a browser forget that a host wants HTTPS.
  isFresh:
    /^https:/i.test(environment.baseUrl ?? "") &&
    /http:\/\//i.test(JSON.stringify([test, variables, environment.variables]))
})

const restore = async (page: Page, session: Session) => {
  const restoring = restoreSession(page, session).then(() => true)
  if (!(await within(restoreTimeoutMs, restoring))) throw new Error("The browser did not take the role's session.")
}

/** Runs a test once, in a page that is as new if it needs one. */
export const runAttempt = (job: StepJob, setting: AttemptSetting): Promise<AttemptOutcome> => {
  const { test, environment, variables } = job
  const { driver, redactor, secrets, session, folder, proxy, signal, trail, number, onStep, onLost } = setting
  const request = needsBrowser(test) ? { ...pageRequest(job), headers: originHeaders(environment, secrets) } : undefined

  const play = async (page: Page | undefined): Promise<AttemptOutcome> => {
    signal.throwIfAborted()
    const startedAtMs = performance.now()
    if (page && session) await restore(page, session)
    const evidence = watchEvidence({
      ...{ page, redactor, mode: job.evidence, title: test.name },
      folder: setting.artifactsFolder,
      isRetry: number > 0,
      isObserved: setting.observe !== undefined
    })
    const touchLog = page && setting.recordsTouches ? new TouchLog(environment.baseUrl) : undefined
    const observer = joinObservers(
      evidence.observer,
      touchLog?.observer,
      onLost && (await import("../touch/watchLosses.ts")).watchLosses(job, redactor, onLost),
      setting.observe?.(redactor, { learn: evidence.learn, signal }),
      trail && footprintObserver(trail.root, trail.facts),
      {
        afterStep: onStep && (({ result }) => onStep(redactStep(result, redactor), number))
      }
    )
    const outcome = await runSteps({
      ...{ test, environment, variables, secrets, session, folder, proxy, signal, observer, cleanupGraceMs },
      redactor: evidence.redactor,
      page: page && (async () => page)
    }).catch(async (error) => {
      await evidence.finish({})
      throw error
    })
    const durationMs = Math.round(performance.now() - startedAtMs)
    // A cancelled test has failed at nothing that is worth a picture, and its caller is waiting.
    const artifacts = await evidence.finish(
      signal.aborted ? { values: outcome.values } : { ...outcome, mayHoldSecret: touchLog?.mayHoldSecret() }
    )
    if (page && !signal.aborted) await setting.beforeRelease?.(page)
    return { ...outcome, durationMs, artifacts, touchLog }
  }
  return withPage({ driver, request, facts: trail?.facts, isSound: ({ failure }) => !failure }, play)
}
