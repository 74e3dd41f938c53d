import { api, type ProjectEnvironment, refuse, SavedSuite } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { projectRows } from "../project/projectRows.ts"
import { plannedFrom } from "../run/queueRuns.ts"
import { plainTags } from "../test/plainTags.ts"
import { testRows, testSummaries } from "../test/testRows.ts"
import { type SuitePlan, startSuiteRun } from "./startSuiteRun.ts"

export const suiteRows = table("suites", SavedSuite, { noun: "suite" })

interface Members {
  readonly testIds?: ReadonlyArray<string> | undefined
  readonly tags?: ReadonlyArray<string> | undefined
}

/** Refuses a test that is not in the project, or without one, not in the workspace. */
export const checkTestIds = Effect.fnUntraced(function* (
  scope: InWorkspace,
  projectId: string | undefined,
  testIds: ReadonlyArray<string> = []
) {
  if (testIds.length === 0) return
  const sql = yield* Sql
  const found = new Set((yield* testSummaries(scope).all({ projectId }, sql`id = any(${testIds})`)).map(({ id }) => id))
  const stranger = testIds.find((id) => !found.has(id))
  if (stranger) return yield* refuse("not_found", `The ${projectId ? "project" : "workspace"} has no test ${stranger}.`)
})

/** The current versions of the tests that are listed or have one of the tags. */
export const planMembers = Effect.fnUntraced(function* (
  scope: InWorkspace,
  environment: ProjectEnvironment,
  { testIds = [], ...members }: Members
) {
  const [sql, tags] = [yield* Sql, plainTags(members.tags ?? [])]
  const isMember = sql`id = any(${testIds}) or jsonb_exists_any(tags, ${tags})`
  const found = yield* testRows(scope).all({ projectId: environment.projectId }, isMember)
  const gone = new Set(testIds)
  for (const { id } of found) gone.delete(id)
  const unused = tags.filter((tag) => !found.some((test) => test.tags.includes(tag)))
  const problems = [
    gone.size > 0 && `${gone.size} of the tests that it lists no longer exist. Edit the suite.`,
    unused.length > 0 && `No test is tagged ${unused.join(" or ")}. Check the spelling, or leave the tag out.`
  ]
  const problem = problems.filter(Boolean).join(" ") || undefined
  return { runs: found.map((test) => plannedFrom(test, environment)), problem }
})

export const planSuite = Effect.fnUntraced(function* (scope: InWorkspace, suiteId: string, where?: string) {
  const suite = yield* suiteRows(scope).get(suiteId)
  const { name, projectId } = suite
  const environment = yield* readEnvironment(scope, projectId, where)
  const members = yield* planMembers(scope, environment, suite)
  return {
    kind: "suite",
    name,
    projectId,
    subjectId: suiteId,
    environment: environment.name,
    ...members
  } satisfies SuitePlan
})

export const suites = implement(api.suites, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* suiteRows(principal).page(paging, [{ projectId }], { by: "name" })
  },
  *create(principal, input) {
    yield* projectRows(principal).get(input.projectId)
    yield* checkTestIds(principal, input.projectId, input.testIds)
    return yield* suiteRows(principal).insert(input)
  },
  *get(principal, { suiteId }) {
    return yield* suiteRows(principal).get(suiteId)
  },
  *update(principal, { suiteId, ...changes }) {
    yield* checkTestIds(principal, (yield* suiteRows(principal).get(suiteId)).projectId, changes.testIds)
    return yield* suiteRows(principal).update(suiteId, changes)
  },
  *remove(principal, { suiteId }) {
    yield* suiteRows(principal).remove(suiteId)
  },
  *run(principal, input) {
    return yield* startSuiteRun(principal, input, planSuite(principal, input.suiteId, input.environment))
  }
})
