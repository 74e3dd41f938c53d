import { Id } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { orExplain } from "../operation/orExplain.ts"
import type { View } from "../radar/radarRows.ts"
import { plannedFrom } from "../run/queueRuns.ts"
import { testRows } from "../test/testRows.ts"
import { lastPass } from "./lastPasses.ts"
import { basisOf, gardens, repairRows } from "./repairRows.ts"
import { type Patient, patientOf, startRepair } from "./startRepair.ts"

/** The next scan takes up the rest. */
const mostAtOnce = 200

/**
 * Dry-runs each test that has not been tried since it came to be at risk, which is the time that `endangered` has for
 * it. One that has never passed in this environment may not be meant for it, and one whose steps the server has never
 * had is left to `vera-agent fix`.
 */
export const tryTestsAtRisk = Effect.fnUntraced(function* (
  principal: Principal,
  { projectId, environmentId }: View,
  endangered: ReadonlyMap<string, string>
) {
  const sql = yield* Sql
  const { isAutoRepairOn: isAutomatic } = yield* gardens(principal).get(projectId)
  const environment = yield* readEnvironment(principal, projectId, environmentId)
  const tryOne = Effect.fnUntraced(function* (testKey: string, since: string) {
    const pass = yield* lastPass(principal, environment, testKey)
    if (!pass) return false
    const patient: Patient = Schema.is(Id)(testKey)
      ? { ...plannedFrom(yield* testRows(principal).get(testKey), environment), testKey }
      : yield* patientOf(principal, pass.runId)
    const tried = yield* repairRows(principal).all(
      { projectId, environmentId },
      isOfTest(sql, testKey),
      sql`created_at >= date_trunc('milliseconds', ${since}::timestamptz)`
    )
    const basis = basisOf(patient.definition)
    const isSettled = (it: (typeof tried)[number]) =>
      it.status === "applied" || (it.basis === basis && it.status !== "void" && it.refusal?.reason !== "cannot-run")
    if (patient.definition.skip || tried.some(isSettled)) return false
    return (yield* startRepair(principal, patient, { isAutomatic })).status === "proving"
  })
  let started = 0
  for (const [testKey, since] of endangered)
    if (started < mostAtOnce && (yield* orExplain(tryOne(testKey, since), () => Effect.succeed(false)))) started++
})
