import { ActorScenario, api, Chain, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { projectRows } from "../project/projectRows.ts"
import { type Planned, plannedFrom } from "../run/queueRuns.ts"
import { testRows } from "../test/testRows.ts"
import { type SuitePlan, startSuiteRun } from "./startSuiteRun.ts"
import { checkTestIds } from "./suites.ts"

export const chainRows = table("chains", Chain, { noun: "chain" })
export const actorScenarioRows = table("actor_scenarios", ActorScenario, { noun: "actor scenario" })

type Stage = (Chain | ActorScenario)["stages"][number]

const checkStages = (scope: InWorkspace, projectId: string | undefined, stages: ReadonlyArray<Stage> = []) =>
  checkTestIds(
    scope,
    projectId,
    stages.flatMap((stage) => ("testId" in stage ? stage.testId : []))
  )

const testOf = (scope: InWorkspace, id: string, index: number) =>
  Effect.filterOrFail(
    testRows(scope).find({ id }),
    (test) => test !== undefined,
    () => refuse("conflict", `The test of stage ${index + 1} has been deleted. Edit the stages.`)
  )

/** `where` is the environment of each stage that names none. */
export const planChain = Effect.fnUntraced(function* (scope: InWorkspace, chainId: string, where?: string) {
  const { name, stages } = yield* chainRows(scope).get(chainId)
  const runs = yield* Effect.forEach(stages, ({ testId, environment = where, variables }, index) =>
    Effect.gen(function* () {
      const test = yield* testOf(scope, testId, index)
      return { ...plannedFrom(test, yield* readEnvironment(scope, test.projectId, environment)), variables }
    })
  )
  const { projectId, name: environment } = runs[0].environment
  return { kind: "chain", name, projectId, subjectId: chainId, environment, runs } satisfies SuitePlan
})

export const planActorScenario = Effect.fnUntraced(function* (scope: InWorkspace, subjectId: string, where?: string) {
  const { name, projectId, stages } = yield* actorScenarioRows(scope).get(subjectId)
  const environment = yield* readEnvironment(scope, projectId, where)
  const runs = yield* Effect.forEach(stages, ({ role, variables, ...stage }, index) =>
    Effect.gen(function* () {
      const planned: Planned =
        "testId" in stage
          ? plannedFrom(yield* testOf(scope, stage.testId, index), environment)
          : { environment, source: "saved", definition: stage }
      return { ...planned, role, variables }
    })
  )
  return { kind: "actor-scenario", name, projectId, subjectId, environment: environment.name, runs } satisfies SuitePlan
})

export const chains = implement(api.chains, {
  *list(principal, paging) {
    return yield* chainRows(principal).page(paging, [], { by: "name" })
  },
  *create(principal, input) {
    yield* checkStages(principal, undefined, input.stages)
    return yield* chainRows(principal).insert(input)
  },
  *get(principal, { chainId }) {
    return yield* chainRows(principal).get(chainId)
  },
  *update(principal, { chainId, ...changes }) {
    yield* checkStages(principal, undefined, changes.stages)
    return yield* chainRows(principal).update(chainId, changes)
  },
  *remove(principal, { chainId }) {
    yield* chainRows(principal).remove(chainId)
  },
  *run(principal, input) {
    return yield* startSuiteRun(principal, input, planChain(principal, input.chainId, input.environment))
  }
})

export const actorScenarios = implement(api.actorScenarios, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* actorScenarioRows(principal).page(paging, [{ projectId }], { by: "name" })
  },
  *create(principal, input) {
    yield* projectRows(principal).get(input.projectId)
    yield* checkStages(principal, input.projectId, input.stages)
    return yield* actorScenarioRows(principal).insert(input)
  },
  *get(principal, { actorScenarioId }) {
    return yield* actorScenarioRows(principal).get(actorScenarioId)
  },
  *update(principal, { actorScenarioId, ...changes }) {
    yield* checkStages(principal, (yield* actorScenarioRows(principal).get(actorScenarioId)).projectId, changes.stages)
    return yield* actorScenarioRows(principal).update(actorScenarioId, changes)
  },
  *remove(principal, { actorScenarioId }) {
    yield* actorScenarioRows(principal).remove(actorScenarioId)
  },
  *run(principal, input) {
    return yield* startSuiteRun(
      principal,
      input,
      planActorScenario(principal, input.actorScenarioId, input.environment)
    )
  }
})
