import { api, type RepairQueue, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { projectRows } from "../project/projectRows.ts"
import { runStates, runSummaries } from "../run/runRows.ts"
import { waitFor } from "../run/waitFor.ts"
import { awaitModel } from "./askAboutRepairs.ts"
import { decideRepair, lockRepair } from "./decideRepair.ts"
import { keepTouches, latestPass } from "./lastPasses.ts"
import { isTended } from "./learnFromRun.ts"
import { gardens, moveRepairs, type RepairRow, repairPresenter, repairRows } from "./repairRows.ts"
import { settleRepair } from "./settleRepair.ts"
import { patientOf, startRepair } from "./startRepair.ts"

const gardenerNotice =
  "Auto-repair tends this project, so proved repairs are applied and not proposed. Only flagged ones wait for a person."

const readQueue = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const { isAutoRepairOn } = yield* gardens(scope).get(projectId)
  const count = (status: string) => repairRows(scope).count({ projectId, status })
  const counts = yield* Effect.all({ proving: count("proving"), staged: count("staged"), approved: count("approved") })
  return { isAutoRepairOn, notice: isAutoRepairOn ? gardenerNotice : null, ...counts } satisfies RepairQueue
})

const shown = <E, R>(scope: InWorkspace, row: Effect.Effect<RepairRow, E, R>) =>
  Effect.zipWith(row, repairPresenter(scope), (it, present) => present(it))

export const repairs = implement(api.repairs, {
  *queue(principal, { projectId }) {
    return yield* readQueue(principal, projectId)
  },
  *setAuto(principal, { projectId, isOn }) {
    yield* gardens(principal).update(projectId, { isAutoRepairOn: isOn })
    return yield* readQueue(principal, projectId)
  },
  *list(principal, { projectId, status, testKey, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const where = [{ projectId }, status && sql.in("status", status), isOfTest(sql, testKey)]
    const page = yield* repairRows(principal).page(paging, where)
    return { ...page, items: page.items.map(yield* repairPresenter(principal)) }
  },
  *keepTouches(principal, { projectId, passes }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const ids = passes.map(({ runId }) => runId)
    const known = yield* runStates(principal).count(
      { projectId, source: "upload", status: "passed" },
      sql.in("id", ids)
    )
    if (known < ids.length)
      return yield* refuse("not_found", "Each must be a run of this project that was uploaded as passed.")
    yield* keepTouches(principal, passes)
  },
  *touches(principal, { projectId, testKey }) {
    yield* projectRows(principal).get(projectId)
    return { touches: (yield* latestPass(principal, projectId, testKey))?.touches ?? null }
  },
  *propose(principal, { runId, mayMutate }) {
    const sql = yield* Sql
    const { status, projectId } = yield* runStates(principal).get(runId)
    if (status !== "failed")
      return yield* refuse("conflict", `Only a failed run has a repair, and this one is ${status}.`)
    const applied = yield* repairRows(principal).find({ projectId, failedRunId: runId, status: "applied" })
    if (applied) return yield* shown(principal, Effect.succeed(applied))
    const isAutomatic = (yield* runStates(principal).count({ id: runId }, isTended(sql))) > 0
    const request = { isAutomatic, mayMutate, failedRunId: runId }
    return yield* shown(principal, startRepair(principal, yield* patientOf(principal, runId), request))
  },
  *get(principal, { repairId }) {
    return yield* shown(principal, repairRows(principal).get(repairId))
  },
  *wait(principal, { repairId, timeoutMs }) {
    const { status, proofRunId } = yield* repairRows(principal).get(repairId)
    if (status === "proving" && proofRunId && !(yield* awaitModel(principal, repairId, timeoutMs))) {
      yield* waitFor(proofRunId, { timeoutMs }, runSummaries(principal).get(proofRunId))
      yield* settleRepair(principal, repairId)
    }
    return yield* shown(principal, repairRows(principal).get(repairId))
  },
  *approve(principal, { repairId, isSeenByPerson = false }) {
    const isByPerson = principal.kind === "session" || isSeenByPerson
    return yield* shown(principal, decideRepair(principal, repairId, "approve", isByPerson))
  },
  *reject(principal, { repairId }) {
    return yield* shown(principal, decideRepair(principal, repairId, "reject", true))
  },
  *undo(principal, { repairId }) {
    return yield* shown(principal, decideRepair(principal, repairId, "undo", true))
  },
  *close(principal, { repairId, status }) {
    const { repair } = yield* lockRepair(principal, repairId)
    if (repair.status !== "approved" && repair.status !== status)
      return yield* refuse("conflict", `The repair is ${repair.status}, and does not wait for a repository.`)
    yield* moveRepairs(principal, status, principal.name, { id: repairId, status: "approved" })
    return yield* shown(principal, repairRows(principal).get(repairId))
  }
})
