import {
  byGravity,
  type Environment,
  ExitCode,
  gravest,
  type Outcome,
  type Status,
  type TestCase,
  type TestResult,
  testName,
  VeraError,
  type Verdict
} from "@vera/core"
import { count } from "@vera/core/plain"
import { isExcused } from "./quarantine.ts"

export const incomplete = (exitReason: string): Verdict => ({ exitCode: ExitCode.incomplete, exitReason })

/** One result for a test, from those of its variants. A test with none did not run. */
export const toResult = (test: TestCase, variants: TestResult["variants"], whyNotRun: string): TestResult => {
  const [worst] = variants.toSorted(byGravity)
  const message = worst ? worst.message : whyNotRun
  return {
    id: test.id,
    name: testName(test),
    file: test.file,
    status: worst?.status ?? "cancelled",
    durationMs: variants.reduce((sum, it) => sum + it.durationMs, 0),
    ...(message && { message }),
    variants
  }
}

/** The verdict that a run's results earn. It is clean only if each test passed or was skipped by its own spec. */
export const judgeResults = (results: ReadonlyArray<TestResult>, problems: ReadonlyArray<string>): Verdict => {
  const having = (...statuses: Array<Status>) => results.filter((result) => statuses.includes(result.status))
  const [passed, skipped, failed, missing] = [
    having("passed", "flaky"),
    having("skipped"),
    having("failed").filter((result) => !isExcused(result)),
    having("error", "cancelled")
  ]
  const excused = results.filter(isExcused).length
  const [first] = [...having("error"), ...missing]
  return gravest(
    {
      exitCode: ExitCode.clean,
      exitReason: `${count(passed.length, "test")} passed${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}${excused > 0 ? `, ${excused} failed in quarantine` : ""}.`
    },
    ...(failed.length > 0
      ? [{ exitCode: ExitCode.failed, exitReason: `${count(failed.length, "test")} failed.` }]
      : []),
    ...problems.map(incomplete),
    ...(first
      ? [incomplete(`${count(missing.length, "test")} did not run in full. ${first.message ?? ""}`.trim())]
      : []),
    ...(results.length === 0 ? [incomplete("No test ran. Check the filters given to Playwright.")] : [])
  )
}

/** Tests failed, each because nothing listened where it looked for the app. */
export const foundNoApp = (reached: number, outcomes: ReadonlyArray<Outcome>): boolean => {
  const failures = outcomes.filter(({ status }) => status === "failed")
  return (
    reached === 0 &&
    failures.length > 0 &&
    failures.every(({ message }) => /ERR_CONNECTION_REFUSED|ECONNREFUSED/.test(`${message}`))
  )
}

export const noAppError = (baseUrl: string | undefined) =>
  new VeraError({
    code: "app_did_not_start",
    message: `Nothing answers ${baseUrl ? `at ${new URL(baseUrl).origin}` : "where the tests look for the app"}. Start the app, or give the environment a "start". Playwright's webServer serves only its specs.`
  })

/** Step tests that found no app did not run, though the specs beside them did, on Playwright's `webServer`. */
export const markUnserved = (results: ReadonlyArray<TestResult>, environment: Environment): Array<TestResult> => {
  const ofSteps = results.filter(({ run }) => run !== undefined)
  const passes = ofSteps.filter(({ status }) => status === "passed" || status === "flaky").length
  const isUnserved = !environment.start && foundNoApp(passes, ofSteps)
  const unserved = { status: "error", message: noAppError(environment.baseUrl).message } as const
  return results.map((it) =>
    isUnserved && it.run && it.status === "failed"
      ? { ...it, ...unserved, variants: it.variants.map((variant) => ({ ...variant, ...unserved })) }
      : it
  )
}
