import type { SavedSchedule } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { InWorkspace } from "../database/table.ts"
import { actorScenarioRows, chainRows, planActorScenario, planChain } from "../suite/stages.ts"
import type { SuitePlan } from "../suite/startSuiteRun.ts"
import { planSuite, suiteRows } from "../suite/suites.ts"

type Aim = Pick<SavedSchedule, "target" | "environment">

const subjectOf = ({ target }: Aim) => {
  if ("suiteId" in target) return { kind: "suite", id: target.suiteId, rows: suiteRows, plan: planSuite } as const
  if ("chainId" in target) return { kind: "chain", id: target.chainId, rows: chainRows, plan: planChain } as const
  return {
    kind: "actor-scenario",
    id: target.actorScenarioId,
    rows: actorScenarioRows,
    plan: planActorScenario
  } as const
}

/** What a schedule would run now. */
export const planTarget = Effect.fnUntraced(function* (scope: InWorkspace, schedule: Aim) {
  const { id, plan } = subjectOf(schedule)
  const planned: SuitePlan = yield* plan(scope, id, schedule.environment ?? undefined)
  return planned
})

/** The suite run of a firing that could start nothing, so that it shows in the history and is not green. */
export const planMisfire = Effect.fnUntraced(function* (scope: InWorkspace, schedule: SavedSchedule, problem: string) {
  const { kind, id, rows } = subjectOf(schedule)
  const { name } = yield* rows(scope).get(id)
  const { projectId, environment } = schedule
  return { kind, name, projectId, subjectId: id, environment: environment ?? "", runs: [], problem } satisfies SuitePlan
})
