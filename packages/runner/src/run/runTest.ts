import { randomUUID } from "node:crypto"
import { join } from "node:path"
import type { Secrets } from "@vera/catalog/inside"
import { runToPromise, VeraError } from "@vera/core"
import {
  type Attempt,
  checkedNothing,
  checkTest,
  describePath,
  isMutating,
  needsBrowser,
  roleOf,
  type StepJob,
  type StepRun,
  type Vault
} from "@vera/core/steps"
import type { BrowserDriver } from "../driver/BrowserDriver.ts"
import { redactRun } from "../evidence/redactRun.ts"
import { keeperOf, type RoleKeeper, type RoleRun } from "../roles/RoleKeeper.ts"
import { roleSetting } from "./roleSetting.ts"
import { type AttemptOutcome, type AttemptSetting, pageRequest, runAttempt } from "./runAttempt.ts"
import type { StepRunOptions } from "./StepRunner.ts"

export interface RunnerSetting {
  readonly driver: BrowserDriver["Type"]
  readonly proxy: string | undefined
  readonly artifactsDir: string
  readonly redactor: Secrets
  readonly keepers: WeakMap<Vault["Type"], RoleKeeper>
}

export interface TestSetting extends RunnerSetting, StepRunOptions {
  /** Cancels the test, which then cleans up. */
  readonly signal: AbortSignal
}

const maxListedProblems = 10

const retriesOf = ({ test, retries = 0 }: StepJob) => test.retries ?? (isMutating(test) ? 0 : retries)

const refuseProblems = ({ test, environment, variables }: StepJob) => {
  const problems = checkTest(test, environment, variables)
  const lines = problems.slice(0, maxListedProblems).map(({ path, message }) => `${describePath(path)}: ${message}`)
  if (problems[0]) throw new VeraError({ code: problems[0].code, message: lines.join("\n") })
}

const describeFailure = ({ failure, steps }: Attempt) => {
  const step = failure && steps[failure.step]
  return [step && `${describePath(step.path)} ${step.title}`, failure?.message].filter(Boolean).join(": ")
}

const attemptAs = async (
  role: string | undefined,
  job: StepJob,
  setting: () => AttemptSetting
): Promise<RoleRun<AttemptOutcome>> => {
  if (role === undefined) return { last: await runAttempt(job, setting()), wasRepeated: false }
  const shared = setting()
  const { vault, keepers, secrets } = shared
  return keeperOf(keepers, vault).runAs(
    role,
    job.test,
    roleSetting(role, job, shared, secrets),
    (session, beforeRelease) => runAttempt(job, { ...setting(), session, beforeRelease })
  )
}

/** Runs a test to its verdict, through as many attempts as it is allowed. */
export const runTest = async (job: StepJob, given: TestSetting): Promise<StepRun> => {
  const { test, environment } = job
  const { driver, vault, signal, trail } = given
  const redactor = trail?.redactor ?? given.redactor.scope()
  const startedAtMs = performance.now()
  const attempts: Array<Attempt> = []
  let values: StepRun["values"] = {}
  const conclude = (outcome: Pick<StepRun, "status" | "message" | "code">) => {
    const durationMs = Math.round(performance.now() - startedAtMs)
    return redactRun({ name: test.name, ...outcome, durationMs, attempts, values }, redactor)
  }
  const cancelled = () => conclude({ status: "cancelled", message: "The run was cancelled." })

  for (const [name, value] of Object.entries({ ...environment.variables, ...job.variables }))
    if (typeof value === "string") redactor.guess(name, value)
  if (test.skip !== undefined) return conclude({ status: "skipped", message: test.skip })
  try {
    const secrets = await runToPromise(vault.secrets(environment.secrets ?? []))
    for (const value of Object.values(secrets)) redactor.add(value)
    refuseProblems(job)
    // The browser starts while the role is checked or logs in.
    if (roleOf(job) !== undefined && needsBrowser(test)) driver.prepare(pageRequest(job))
    const slug = redactor
      .mask(test.name)
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, 40)
    const setting = (): AttemptSetting => {
      const artifactsFolder = join(
        given.artifactsDir,
        `${slug}-${attempts.length + 1}-${randomUUID().slice(0, 8)}`.replace(/^-/, "")
      )
      return { ...given, redactor, secrets, artifactsFolder, number: attempts.length }
    }

    for (;;) {
      if (signal.aborted) return cancelled()
      const { last, wasRepeated, error } = await attemptAs(roleOf(job), job, setting)
      const { values: set, session, touchLog, ...attempt } = last
      attempts.push(attempt)
      if (error) throw error
      values = set
      if (touchLog) given.onSymptoms?.(touchLog.symptoms(redactor))
      const [first = attempt] = attempts
      if (signal.aborted) return cancelled()
      // An app that logs its users out by mistake would otherwise go unnoticed.
      const renewal = wasRepeated && { message: `The role "${roleOf(job)}" expired under it, so it was run again.` }
      if (!attempt.failure && !test.importedFrom && checkedNothing(test, attempt.steps)) {
        const message = `None of its assertions held: "if", "try" or "repeat" passed over each. Add one that always runs.`
        return conclude({ status: "error", code: "test_incomplete", message })
      }
      if (!attempt.failure) {
        const run = conclude(
          first === attempt ? { status: "passed", ...renewal } : { status: "flaky", message: describeFailure(first) }
        )
        // Concluding has learnt the last of the run's secrets.
        return touchLog ? { ...run, touches: touchLog.touches(attempt.steps, redactor) } : run
      }
      if (attempts.length > retriesOf(job)) return conclude({ status: "failed", message: describeFailure(attempt) })
    }
  } catch (error) {
    if (signal.aborted) return cancelled()
    if (error instanceof VeraError) return conclude({ status: "error", code: error.code, message: error.message })
    const reason = error instanceof Error ? error.message : `${error}`
    return conclude({ status: "error", code: "run_failed", message: `The test could not run: ${reason}` })
  }
}
