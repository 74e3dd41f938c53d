import { RunStore, type TestCase, type TestResult, VeraError } from "@vera/core"
import type { Proposal } from "@vera/core/repair"
import { listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { fits } from "../check/testSuite.ts"
import type { Failed } from "./Repairer.ts"

const mostRuns = 50

/** The tests whose last verdict is a failure that no repair has answered since. */
export const lastFailures = (workspace: Workspace, proposals: ReadonlyArray<Proposal>, filter: string | undefined) =>
  Effect.gen(function* () {
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const last = new Map<string, { result: TestResult; atMs: number }>()
    for (const { results, startedAtMs: atMs } of runs)
      for (const result of results)
        if (!last.has(result.id) && result.status !== "cancelled") last.set(result.id, { result, atMs })
    const isNamed = (test: TestCase) => filter === undefined || test.id === filter || fits(workspace, filter, test)
    const tests = Array.from(listTests(workspace.suites).values(), ({ test }) => test).filter(isNamed)
    if (filter !== undefined && tests.length === 0)
      return yield* new VeraError({ code: "test_not_found", message: `No test's path, title or tags fit "${filter}".` })
    const failed = tests.flatMap((test): Failed | [] => {
      const { result, atMs = 0 } = last.get(test.id) ?? {}
      const isRepaired = proposals.some(
        ({ status, tests, audit }) =>
          status === "applied" && (audit.at(-1)?.atMs ?? 0) > atMs && tests.some(({ id }) => id === test.id)
      )
      const hasFailed = result?.status === "failed" || /^(role_expired|login_failed)$/.test(result?.run?.code ?? "")
      return result && hasFailed && !isRepaired ? { test, result } : []
    })
    return { failed, isNamed, hasRuns: runs.length > 0 }
  })
