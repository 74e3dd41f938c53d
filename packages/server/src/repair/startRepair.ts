import { type RepairJob, refusal } from "@vera/core/repair"
import { isMutating, roleOf } from "@vera/core/steps"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { projectRows } from "../project/projectRows.ts"
import { queueErrand } from "../run/queueErrand.ts"
import { checkAccepted, jobOf, type Planned, plannedFrom } from "../run/queueRuns.ts"
import { runOrigins } from "../run/runRows.ts"
import { testRows } from "../test/testRows.ts"
import { lastPass } from "./lastPasses.ts"
import { basisOf, repairRows } from "./repairRows.ts"

/** A test to repair, and where to prove it. */
export interface Patient extends Planned {
  readonly testKey: string
  /** An address in place of the environment's. */
  readonly baseUrl?: string | undefined
}

/** A run's test: a saved one as it is now, and a repository's as that run had it. */
export const patientOf = Effect.fnUntraced(function* (scope: InWorkspace, runId: string) {
  const { work, source, testKey, file, environmentId, ...run } = yield* runOrigins(scope).get(runId)
  if (source === "upload")
    return yield* refuse("conflict", "This run happened on another machine. Run `vera-agent fix` there.")
  if (work?.kind !== "steps" || !testKey || !environmentId)
    return yield* refuse("conflict", "This run is not of a saved test or a repository's, so there is none to repair.")
  const environment = yield* readEnvironment(scope, run.projectId, environmentId)
  const planned: Planned =
    source === "saved"
      ? plannedFrom(yield* testRows(scope).get(testKey), environment)
      : { environment, source: "repository", definition: work.job.test, file }
  const { role, variables } = work.job
  const baseUrl = run.hasOwnUrl ? work.job.environment.baseUrl : undefined
  return { ...planned, testKey, role, variables, baseUrl } satisfies Patient
})

/** The conditions that a repair is of this very test, in this environment. */
export const isOfPatient = (sql: Sql, { environment, testKey, definition }: Patient) =>
  [
    { projectId: environment.projectId, environmentId: environment.id, basis: basisOf(definition) },
    isOfTest(sql, testKey)
  ] as const

interface Request extends Pick<RepairJob, "mayMutate" | "choices"> {
  readonly isAutomatic: boolean
  readonly failedRunId?: string
}

/**
 * Queues a dry run that looks for a repair and proves it. A test has one open repair in an environment, whoever asks.
 * Call it in a transaction.
 */
export const startRepair = Effect.fnUntraced(function* (
  principal: Principal,
  patient: Patient,
  { isAutomatic, failedRunId, ...leave }: Request
) {
  const sql = yield* Sql
  const { environment, definition, testKey, baseUrl } = patient
  const { projectId, id: environmentId } = environment
  const rows = repairRows(principal)
  yield* projectRows(principal).lock(projectId)
  const open = yield* rows.find(...isOfPatient(sql, patient), sql.in("status", ["proving", "staged", "approved"]))
  if (open) return open
  // Only its latest refusal says anything of a test.
  yield* rows.removeAll({ projectId, environmentId, status: "refused" }, isOfTest(sql, testKey))

  const pass = yield* lastPass(principal, environment, testKey)
  const row = {
    projectId,
    environmentId,
    testKey,
    testId: patient.source === "saved" ? testKey : null,
    name: definition.name,
    file: patient.file,
    revision: patient.revision,
    basis: basisOf(definition),
    passedRunId: pass?.runId,
    failedRunId,
    isAutomatic
  }
  if (isMutating(definition) && !leave.mayMutate) {
    const message = 'It is tagged "mutating", and a proof runs it several times. Ask for its repair with mayMutate.'
    return yield* rows.insert({ ...row, status: "refused", refusal: refusal("mutating", message) })
  }
  yield* checkAccepted([patient], {})
  const job = jobOf(patient, { baseUrl, evidence: "failures" }, true)
  const proofRunId = yield* queueErrand(principal, {
    source: "repair",
    name: `Repair of ${definition.name}`,
    environment,
    role: roleOf(job),
    work: { kind: "repair", job, touches: pass?.touches, ...leave },
    isOnceOnly: isMutating(definition)
  })
  return yield* rows.insert({ ...row, status: "proving", proofRunId })
})
