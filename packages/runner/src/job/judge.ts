import { stripVTControlCharacters } from "node:util"
import { byGravity, type Outcome } from "@vera/core"
import { noChromium } from "../browser/findChromium.ts"
import type { Attempt, PlannedRun } from "../channel/Message.ts"

/** An error's text without colours and stack frames. */
export const plainText = (text: string): string =>
  stripVTControlCharacters(text)
    .split(/\r?\n/)
    .filter((line) => !/^\s+at .*(:\d+|\)|<anonymous>)( \{)?$|^Node\.js v|^\(node:|^\(Use `node/.test(line))
    .join("\n")
    .trim()

/** The fix, when an error says that this machine cannot run the test. */
const missingTool = (error: string): string | undefined => {
  const chromium = error.indexOf(noChromium)
  if (chromium >= 0) return error.slice(chromium).split("\n", 1)[0]
  const tool = /Executable doesn't exist at .*?[\\/](ffmpeg|firefox|webkit)[-_]/.exec(error)?.[1]
  if (tool === "ffmpeg" || /^.*(newPage|newContext).*\n?.*Video rendering requires ffmpeg/.test(error))
    return `Recording video needs Playwright's ffmpeg. Run "npx playwright install ffmpeg", or turn "video" off.`
  if (tool)
    return `Playwright's ${tool} is not installed. Run "npx playwright install ${tool}", or leave its project out with --project.`
  if (/\.launch\w*:.*Host system is missing dependencies/s.test(error))
    return `The browser lacks system libraries. Run "npx playwright install-deps".`
  return undefined
}

/** Playwright reports a test that it gave up on as skipped, though nothing expected it to be. */
export const didRun = ({ status }: Attempt): boolean => status !== "skipped" && status !== "interrupted"

const isFailure = (attempt: Attempt) => didRun(attempt) && attempt.status !== attempt.expectedStatus

/** Whether Playwright will not try the test again. A serial group is retried as a whole, so any sibling may cause it. */
export const isLastAttempt = (run: PlannedRun, attempt: Attempt): boolean =>
  attempt.retry >= run.retries || (!run.isSerial && attempt.status === attempt.expectedStatus)

const judgeRun = (run: PlannedRun, attempts: ReadonlyArray<Attempt>): Omit<Outcome, "durationMs"> => {
  const ran = attempts.filter(didRun)
  // Checked first, as `test.fail()` would count a missing browser as the failure that it expects.
  const fix = ran.at(-1)?.errors.map(missingTool).find(Boolean)
  if (fix) return { status: "error", message: fix }
  const failure = ran.findLast(isFailure)
  if (failure) {
    const message =
      plainText(failure.errors.join("\n\n")) || `Expected to be ${failure.expectedStatus}, but ${failure.status}.`
    return { status: ran.every(isFailure) ? "failed" : "flaky", message }
  }
  if (ran.length > 0) return { status: "passed" }
  const skip = attempts.find(({ status, expectedStatus }) => status === "skipped" && expectedStatus === "skipped")
  if (skip || run.isSkipped) return { status: "skipped", message: skip?.skipReason }
  return {
    status: "cancelled",
    message: attempts.some(({ status }) => status === "interrupted")
      ? "It was cut short when the run stopped."
      : "It did not run, because the run stopped or something that it depends on failed."
  }
}

/** The outcome of a test in one project: the gravest of its repetitions. */
export const judge = (runs: ReadonlyArray<readonly [PlannedRun, ReadonlyArray<Attempt>]>): Outcome => ({
  ...runs.map(([run, attempts]) => judgeRun(run, attempts)).reduce((a, b) => (byGravity(b, a) < 0 ? b : a)),
  durationMs: runs.flatMap(([, attempts]) => attempts).reduce((sum, attempt) => sum + attempt.durationMs, 0)
})
