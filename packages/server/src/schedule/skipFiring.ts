import type { SavedSchedule, SuiteRun } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { announce } from "../notification/outbox.ts"
import { projectRows } from "../project/projectRows.ts"
import { runStates } from "../run/runRows.ts"
import { scheduleRows } from "./scheduleRows.ts"

/** Notes a firing that found the one before it unfinished. A suite that is only slow is no news; a stalled one is, once. */
export const skipFiring = Effect.fnUntraced(function* (
  scope: InWorkspace,
  { id: scheduleId, projectId, skippedFirings, problem: earlier }: SavedSchedule,
  { id: suiteRunId, name }: Pick<SuiteRun, "id" | "name">
) {
  const sql = yield* Sql
  const waiting = yield* runStates(scope).find({ suiteRunId, status: "queued", isHeld: false })
  // An executor that is busy with other work is not gone.
  const isBusy = sql`finished_at is null and status = 'running'`
  const isStalled = waiting && !(yield* runStates(scope).find({ runTarget: waiting.runTarget }, isBusy))
  const problem = isStalled
    ? `No ${waiting.runTarget === "agent" ? "agent" : "worker"} has taken its last run. Start one, or cancel that run.`
    : "Its last run has not ended."
  yield* scheduleRows(scope).update(scheduleId, { skippedFirings: skippedFirings + 1, problem })
  if (!isStalled || problem === earlier) return
  const project = yield* projectRows(scope).get(projectId)
  yield* announce({ workspaceId: scope.workspaceId, projectId }, "suite_failed", {
    type: "schedule.skipped",
    title: `${project.name}: "${name}" is not running on its schedule`,
    sections: [{ lines: [problem], links: [{ label: "Open the run", path: `/suite-runs/${suiteRunId}` }] }],
    data: { projectId, scheduleId, suiteRunId, name, problem }
  })
})
