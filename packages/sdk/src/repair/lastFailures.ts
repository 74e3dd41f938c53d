import { type Run, RunStore, type TestCase, type TestResult, VeraError } from "@vera/core"
import type { Proposal } from "@vera/core/repair"
import { listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { fits } from "../check/testSuite.ts"
import type { Failed } from "./Repairer.ts"

const mostRuns = 50

const hasFailed = ({ status, run }: TestResult) =>
  status === "failed" || /^(role_expired|login_failed)$/.test(run?.code ?? "")

/** Each test's newest result in one environment. A run that could not try the test leaves the one before standing. */
const lastVerdicts = (runs: ReadonlyArray<Run>, environment: string | undefined) => {
  const last = new Map<string, { result: TestResult; atMs: number }>()
  for (const { results, startedAtMs: atMs } of runs.filter((it) => it.environment === environment))
    for (const result of results)
      if (!last.has(result.id) && (hasFailed(result) || !/^(cancelled|error)$/.test(result.status)))
        last.set(result.id, { result, atMs })
  return last
}

/**
 * The tests whose last verdict in this environment is a failure that no repair has answered since, and the other
 * environments that have such tests.
 */
export const lastFailures = (workspace: Workspace, proposals: ReadonlyArray<Proposal>, filter: string | undefined) =>
  Effect.gen(function* () {
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const isNamed = (test: TestCase) => filter === undefined || fits(workspace, filter, test)
    const tests = Array.from(listTests(workspace.suites).values(), ({ test }) => test).filter(isNamed)
    if (filter !== undefined && tests.length === 0)
      return yield* new VeraError({ code: "test_not_found", message: `No test's path, title or tags fit "${filter}".` })
    const failedIn = (environment: string | undefined) => {
      const last = lastVerdicts(runs, environment)
      return tests.flatMap((test): Failed | [] => {
        const { result, atMs = 0 } = last.get(test.id) ?? {}
        const isRepaired = proposals.some(
          ({ status, tests, audit }) =>
            status === "applied" && (audit.at(-1)?.atMs ?? 0) > atMs && tests.some(({ id }) => id === test.id)
        )
        return result && hasFailed(result) && !isRepaired ? { test, result } : []
      })
    }
    const { environmentName } = workspace
    const elsewhere = [...new Set(runs.flatMap((it) => it.environment ?? []))].filter(
      (name) => name !== environmentName && failedIn(name).length > 0
    )
    return { failed: failedIn(environmentName), elsewhere, isNamed, hasRuns: runs.length > 0 }
  })
