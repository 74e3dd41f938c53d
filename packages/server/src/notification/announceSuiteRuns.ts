import type { SuiteRun } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { atomically, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { runSummaries } from "../run/runRows.ts"
import { readSuiteRun } from "../suite/suiteRunRows.ts"
import { announce } from "./outbox.ts"

const mostNamed = 10

/** Work in progress fails all day, and whoever cancels a run knows that it proved nothing. */
const isNews = ({ status, kind, branch, isDirty, counts }: SuiteRun, defaultBranch: string) => {
  const isPicked = kind === "selection" || kind === "upload"
  if (isDirty || (branch === null ? isPicked : branch !== defaultBranch)) return false
  return status === "failed" || (status === "incomplete" && (counts.cancelled === 0 || counts.error > 0))
}

const announceOne = Effect.fnUntraced(function* (scope: InWorkspace, suiteRunId: string) {
  const sql = yield* Sql
  const suiteRun = yield* readSuiteRun(scope, suiteRunId)
  const { projectId, name, environment, status, reason, counts, commit, branch } = suiteRun
  const project = yield* projectRows(scope).get(projectId)
  if (!isNews(suiteRun, project.defaultBranch)) return
  const { items } = yield* runSummaries(scope).page(
    { limit: mostNamed },
    [{ suiteRunId }, sql`status = 'error' or (status = 'failed' and not is_quarantined)`],
    { isDescending: false }
  )
  const failures = items.map(({ id, name, status, message }) => ({ runId: id, name, status, message }))
  const rest = counts.failed + counts.error - failures.length
  const lines = [
    reason,
    ...failures.map((it) => `• ${it.name}${it.message ? `: ${it.message}` : ""}`),
    ...(rest > 0 ? [`and ${rest} more`] : [])
  ]
  yield* announce({ ...scope, projectId }, "suite_failed", {
    type: "suite.failed",
    title: `${project.name}: "${name}" ${status === "failed" ? status : "is incomplete"}${environment && ` on ${environment}`}`,
    sections: [{ lines, links: [{ label: "Open the run", path: `/suite-runs/${suiteRunId}` }] }],
    data: { projectId, suiteRunId, name, environment, status, reason, counts, commit, branch, failures }
  })
})

/** Any number of processes may do this at once: each suite run that has ended is told of by one. */
export const announceSuiteRuns = atomically(function* () {
  const sql = yield* Sql
  const ended = yield* sql<InWorkspace & { suiteRunId: string }>`
    delete from ended_suite_runs
    where suite_run_id = any(array(select suite_run_id from ended_suite_runs limit 50 for update skip locked))
    returning workspace_id, suite_run_id`
  for (const { workspaceId, suiteRunId } of ended) yield* announceOne({ workspaceId }, suiteRunId)
})
