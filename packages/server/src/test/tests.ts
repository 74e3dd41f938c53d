import type { Environment } from "@vera/core"
import { checkTest, describePath, type StepTest } from "@vera/core/steps"
import {
  ApiError,
  api,
  invalidInput,
  line,
  Name,
  refuse,
  type SavedTest,
  TestVersion,
  TestVersionSummary,
  text
} from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { holdsWords, searchText } from "../database/search.ts"
import { inWorkspace, table } from "../database/table.ts"
import { jobEnvironment, readEnvironment } from "../environment/readEnvironment.ts"
import { projectRows } from "../project/projectRows.ts"
import { moveRepairs } from "../repair/repairRows.ts"
import { pagesOf } from "./pagesOf.ts"
import { plainTags } from "./plainTags.ts"
import { testRows, testSummaries } from "./testRows.ts"

const versionRows = table("test_versions", TestVersion, { noun: "version" })
const versionSummaries = table("test_versions", TestVersionSummary, { noun: "version" })

const Names = Schema.optionalWith(Schema.Array(Name).pipe(Schema.maxItems(100)), { default: () => [] })
const Listed = Schema.Struct({ name: line(500), description: Schema.optional(text(20_000)), tags: Names, rules: Names })

const problemsOf = (definition: StepTest, environment?: Environment) =>
  checkTest(definition, environment).map((problem) => ({ ...problem, path: describePath(problem.path) }))

/** The columns that lists show and search. It refuses a test that cannot be saved. */
export const columnsOf = Effect.fnUntraced(function* (definition: StepTest) {
  const {
    name,
    description = "",
    tags,
    rules
  } = yield* Effect.mapError(Schema.decode(Listed)(definition), invalidInput)
  // Whether its variables and secrets exist depends on the environment, which a run picks.
  const faults = problemsOf(definition)
    .filter(({ code }) => code === "steps_invalid")
    .slice(0, 20)
  if (faults.length > 0)
    return yield* new ApiError({
      code: "steps_invalid",
      message: faults.map(({ path, message }) => `${path}: ${message}`).join("\n"),
      problems: faults
    })
  return {
    name,
    tags: plainTags(tags),
    rules: [...new Set(rules)],
    pages: pagesOf(definition),
    searchText: searchText(name, description, ...tags),
    definition
  }
})

const keepVersion = (principal: Principal, test: SavedTest, note = "") => {
  const { id: testId, revision, definition } = test
  return Effect.as(
    versionSummaries(principal).insert({ testId, revision, definition, note, author: principal.name }),
    test
  )
}

export const tests = implement(api.tests, {
  *list(principal, { projectId, search, tag, rule, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const where = [
      { projectId },
      holdsWords(sql, search),
      tag && sql`tags @> ${JSON.stringify(plainTags(tag))}`,
      rule !== undefined && sql`rules @> ${JSON.stringify([rule])}`
    ]
    return yield* testSummaries(principal).page(paging, where, { by: "name" })
  },
  *tags(principal, { projectId }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const items = yield* sql<{ tag: string; tests: number }>`
      select tag, count(*) as tests from tests, jsonb_array_elements_text(tags) as tag
      where ${inWorkspace(sql, principal, "tests")} and project_id = ${projectId} group by tag order by tag`
    return { items }
  },
  *check(principal, { projectId, definition, environment }) {
    return {
      problems: problemsOf(definition, jobEnvironment(yield* readEnvironment(principal, projectId, environment)))
    }
  },
  *create(principal, { projectId, definition, note }) {
    yield* projectRows(principal).get(projectId)
    const test = yield* testRows(principal).insert({ ...(yield* columnsOf(definition)), projectId, revision: 1 })
    return yield* keepVersion(principal, test, note)
  },
  *get(principal, { testId }) {
    return yield* testRows(principal).get(testId)
  },
  *update(principal, { testId, revision, definition, note }) {
    const current = yield* testSummaries(principal).lock(testId)
    if (current.revision !== revision)
      return yield* refuse(
        "revision_conflict",
        `The test is at revision ${current.revision}, not ${revision}, so nothing was saved. Read it again and redo the edit.`
      )
    const changes = { ...(yield* columnsOf(definition)), revision: revision + 1, updatedAt: new Date() }
    // Its proof was of the version before.
    yield* moveRepairs(principal, "void", principal.name, { testId, status: "staged" })
    return yield* keepVersion(principal, yield* testRows(principal).update(testId, changes), note)
  },
  *remove(principal, { testId }) {
    yield* testSummaries(principal).remove(testId)
  },
  *versions(principal, { testId, ...paging }) {
    yield* testSummaries(principal).get(testId)
    return yield* versionSummaries(principal).page(paging, [{ testId }], { by: "revision", isDescending: true })
  },
  *version(principal, key) {
    return yield* versionRows(principal).get(key)
  }
})
