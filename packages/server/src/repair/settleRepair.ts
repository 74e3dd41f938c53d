import { applyChanges, barredBy, needsPerson, type Refusal, refusal } from "@vera/core/repair"
import * as Effect from "effect/Effect"
import { systemPrincipal } from "../access/Principal.ts"
import { writeAudit } from "../audit/writeAudit.ts"
import { atomically, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { orExplain } from "../operation/orExplain.ts"
import { runRows } from "../run/runRows.ts"
import { leaveForModel } from "./askAboutRepairs.ts"
import { decideRepair, lockRepair } from "./decideRepair.ts"
import { gardens, moveRepairs, repairRows } from "./repairRows.ts"

const refuseRepair = (scope: InWorkspace, id: string, why: Refusal) =>
  Effect.asVoid(repairRows(scope).updateAll({ status: "refused", refusal: why }, { id, status: "proving" }))

const settle = Effect.fnUntraced(function* (scope: InWorkspace, id: string) {
  const sql = yield* Sql
  const { test, repair } = yield* lockRepair(scope, id)
  const { projectId, testKey, proofRunId } = repair
  if (repair.status !== "proving" || !proofRunId) return
  const { work, result, message } = yield* runRows(scope).get(proofRunId)
  const found = result?.kind === "repair" ? result.repair : undefined
  if (!found || work?.kind !== "repair")
    return yield* refuseRepair(scope, id, refusal("cannot-run", message ?? "Its executor sent no proof."))
  if (found.outcome === "refused") {
    const { outcome: _, ...why } = found
    return (yield* leaveForModel(scope, id, why, work)) ? undefined : yield* refuseRepair(scope, id, why)
  }

  const { changes } = found
  if (changes.length === 0 || !applyChanges(work.job.test, changes))
    return yield* refuseRepair(scope, id, refusal("cannot-run", "Its executor sent changes that do not fit the test."))
  const earlier = (yield* repairRows(scope).all({ projectId }, isOfTest(sql, testKey))).flatMap(({ status, ...it }) =>
    status === "rejected" || status === "undone" ? { ...it, status } : []
  )
  const bar = barredBy(changes, earlier)
  if (bar) return yield* refuseRepair(scope, id, refusal("rejected", `${bar.audit.at(-1)?.by} has ${bar.status} it.`))

  const { isAutoRepairOn } = yield* gardens(scope).get(projectId)
  const isAutomatic = repair.isAutomatic && isAutoRepairOn
  const principal = systemPrincipal(scope.workspaceId, isAutomatic ? "Auto-repair" : "Vera")
  yield* repairRows(scope).update(id, { changes, isAutomatic })
  const status = test && test.revision !== repair.revision ? "void" : "staged"
  yield* moveRepairs(scope, status, principal.name, { id })
  if (status === "void" || !isAutomatic || needsPerson(changes)) return
  yield* decideRepair(principal, id, "approve", false)
  yield* writeAudit(principal, "repairs.approve", { repairId: id, projectId, testId: test?.id, name: repair.name })
})

const hasEnded = (sql: Sql) =>
  sql`repairs.status = 'proving' and asking_until is null
    and (select r.finished_at is not null from runs r where r.id = proof_run_id)`

/** Stages, applies or refuses what a proof that has ended found. Of several callers one does it, and the others wait. */
export const settleRepair = (scope: InWorkspace, id: string) =>
  atomically(function* () {
    if ((yield* repairRows(scope).count({ id }, hasEnded(yield* Sql))) === 0) return
    yield* orExplain(settle(scope, id), (problem) => refuseRepair(scope, id, refusal("cannot-run", problem)))
  })

export const settleRepairs = Effect.flatMap(Sql, (sql) =>
  Effect.flatMap(
    sql<InWorkspace & { id: string }>`select workspace_id, id from repairs where ${hasEnded(sql)}`,
    (ended) => Effect.forEach(ended, (it) => settleRepair(it, it.id), { discard: true })
  )
)
