import type { Fragment } from "@effect/sql/Statement"
import type { RunResult } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { systemPrincipal } from "../access/Principal.ts"
import { atomically, Sql } from "../database/Database.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { isMainline, keepTouches } from "./lastPasses.ts"
import { moveRepairs, repairRows } from "./repairRows.ts"
import { isOfPatient, patientOf, startRepair } from "./startRepair.ts"

interface Witness {
  readonly id: string
  readonly workspaceId: string
  readonly projectId: string
  readonly environmentId: string
  readonly testKey: string
  readonly isMainline: boolean
  readonly isTended: boolean
}

/** The condition that a run's failure is auto-repair's to answer. */
export const isTended = (sql: Sql) =>
  sql`(${isMainline(sql)} and (select is_auto_repair_on from projects p where p.id = runs.project_id))`

const hasLostLocator = (result: RunResult) =>
  result.status === "failed" && /^target-(missing|ambiguous)$/.test(result.attempts.at(-1)?.failure?.kind ?? "")

const tend = (run: Witness) =>
  atomically(function* () {
    const sql = yield* Sql
    const principal = systemPrincipal(run.workspaceId, "Auto-repair")
    const patient = yield* patientOf(principal, run.id)
    // A test that fails every few minutes is not searched every few minutes.
    const isRecent = sql`status = 'refused' and created_at > now() - interval '1 hour'`
    if (yield* repairRows(run).find(...isOfPatient(sql, patient), isRecent)) return
    yield* startRepair(principal, patient, { isAutomatic: true, failedRunId: run.id })
  })

/**
 * Takes from a result what repairs need, before its run is seen to end: a pass leaves its touched elements and voids
 * the proposal that it has outlived, and a lost locator goes to auto-repair. No fault here may cost the result.
 */
export const learnFromRun = Effect.fnUntraced(
  function* (isHeld: Fragment, result: RunResult) {
    if (result.kind !== "steps") return
    const touches = result.status === "passed" ? result.touches : undefined
    if (!touches && !hasLostLocator(result)) return
    const sql = yield* Sql
    const [run] = yield* sql<Witness & { hasProposal: boolean }>`
      select id, workspace_id, project_id, environment_id, test_key, ${isMainline(sql)} as is_mainline,
        ${isTended(sql)} as is_tended,
        exists (select from repairs r where r.project_id = runs.project_id and r.status = 'staged') as has_proposal
      from runs where ${isHeld} and status = 'running' and test_key is not null`
    if (!run) return
    if (!touches) return yield* run.isTended ? tend(run) : Effect.void
    yield* keepTouches(run, [{ runId: run.id, touches }])
    const { projectId, environmentId, testKey } = run
    const outlived = [
      { projectId, environmentId, status: "staged" },
      isOfTest(sql, testKey),
      sql`created_at < (select started_at from runs where id = ${run.id})`
    ]
    if (run.isMainline && run.hasProposal) yield* moveRepairs(run, "void", "A passing run", ...outlived)
  },
  Effect.catchAllCause((cause) => Effect.logWarning("a run's elements could not be kept", cause))
)
