import { ExitCode, gravest, type Status, type TestCase, type TestResult, testName, type Verdict } from "@vera/core"

const gravity: ReadonlyArray<Status> = ["failed", "error", "cancelled", "flaky", "passed", "skipped"]

/** One result for a test, from those of its variants. A test with none did not run. */
export const toResult = (test: TestCase, variants: TestResult["variants"], whyNotRun: string): TestResult => {
  const [worst] = variants.toSorted((a, b) => gravity.indexOf(a.status) - gravity.indexOf(b.status))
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

export const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`

/** The verdict that a run's results earn. It is clean only if each test passed or was skipped by its own spec. */
export const judgeResults = (results: ReadonlyArray<TestResult>, problems: ReadonlyArray<string>): Verdict => {
  const having = (...statuses: Array<Status>) => results.filter((result) => statuses.includes(result.status))
  const [passed, skipped, failed, missing] = [
    having("passed", "flaky"),
    having("skipped"),
    having("failed"),
    having("error", "cancelled")
  ]
  const incomplete = (exitReason: string): Verdict => ({ exitCode: ExitCode.incomplete, exitReason })
  const [first] = [...having("error"), ...missing]
  return gravest(
    {
      exitCode: ExitCode.clean,
      exitReason: `${count(passed.length, "test")} passed${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}.`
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
