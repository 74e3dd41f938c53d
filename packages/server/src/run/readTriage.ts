import { triageRun } from "@vera/sdk"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { projectRows } from "../project/projectRows.ts"
import { linker, runRows } from "./runRows.ts"

const mostRuns = 20

export const readTriage = Effect.fnUntraced(function* (scope: InWorkspace, runId: string) {
  const sql = yield* Sql
  const run = yield* runRows(scope).get(runId)
  if (run.status !== "failed" && run.status !== "flaky") return { triage: null, lastPass: null }
  const { projectId, environment, testKey } = run
  const { defaultBranch } = yield* projectRows(scope).get(projectId)
  // A trial with another role, URL or variable says nothing of the test.
  const ofTest = [{ projectId, environment, isTypical: true }, isOfTest(sql, testKey ?? "")]
  const near = (limit: number, isEarlier: boolean, status?: "passed") =>
    Effect.map(
      runRows(scope).page(
        { limit },
        [
          ...ofTest,
          status ? { status } : sql`status in ('passed', 'failed', 'flaky')`,
          isEarlier ? sql`id < ${runId}` : sql`id > ${runId}`
        ],
        { isDescending: isEarlier }
      ),
      ({ items }) => items
    )
  const [earlier, later, [lastPass]] = [
    yield* near(mostRuns, true),
    yield* near(mostRuns, false),
    yield* near(1, true, "passed")
  ]
  return {
    triage: triageRun(run, { defaultBranch, earlier, later, lastPass }),
    lastPass: lastPass ? (yield* linker(scope, "runs"))(lastPass) : null
  }
})
