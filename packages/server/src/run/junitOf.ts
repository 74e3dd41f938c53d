import type { Content, RunResult, RunSummary } from "@vera/sdk/api"
import { type JUnitSuite, resultsAsSuites, stepsAsSuite, toJUnit } from "@vera/sdk/report"

export type Reported = Pick<RunSummary, "name" | "file" | "testKey" | "status" | "message" | "isQuarantined"> & {
  readonly result: RunResult | null
}

/** Readers know no state for a test that has yet to end, and must not take it for a pass. */
const asResult = ({ name, file, testKey, status, message, result }: Reported, suite: string) => ({
  id: testKey ?? "",
  name,
  file: file ?? suite,
  durationMs: result?.durationMs ?? 0,
  ...(status === "queued" || status === "running"
    ? { status: "error" as const, message: `It is still ${status}.` }
    : { status, message: result?.message ?? message ?? undefined }),
  ...(result?.kind === "playwright" ? { variants: result.variants } : { run: result ?? undefined })
})

const asFile = (suites: ReadonlyArray<JUnitSuite>): Content =>
  new File([toJUnit(suites)], "junit.xml", { type: "application/xml; charset=utf-8" })

export const junitOfRun = (run: Reported): Content =>
  asFile(run.result?.kind === "steps" ? [stepsAsSuite(run.result)] : resultsAsSuites([asResult(run, run.name)]))

/** The file agrees with the verdict: a failure in quarantine is not red, and a suite run that is not green is. */
export const junitOfSuiteRun = (
  { name, status, reason }: { readonly name: string; readonly status: string; readonly reason: string },
  runs: ReadonlyArray<Reported>
): Content => {
  const results = runs.map((run) => {
    const result = asResult(run, name)
    if (!run.isQuarantined || run.status !== "failed") return result
    const message = `It failed in quarantine. ${result.message ?? ""}`
    return { ...result, status: "skipped" as const, message, variants: [] }
  })
  const isTold = status === "passed" || results.some((it) => ["failed", "error", "cancelled"].includes(it.status))
  const verdict = { name, file: name, status: "error" as const, durationMs: 0, message: reason }
  return asFile(resultsAsSuites(isTold ? results : [...results, verdict]))
}
