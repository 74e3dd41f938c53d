import { Touches } from "@vera/core/repair"
import { Id, type ProjectEnvironment } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, newId, table } from "../database/table.ts"
import { isOfTest } from "../history/isOfTest.ts"

const passRows = table(
  "last_passes",
  Schema.Struct({ testKey: Schema.String, environmentId: Schema.NullOr(Id), runId: Id, touches: Touches }),
  { noun: "pass" }
)

export const lastPass = (scope: InWorkspace, { id, projectId }: ProjectEnvironment, testKey: string) =>
  Effect.flatMap(Sql, (sql) => passRows(scope).find({ projectId, environmentId: id }, isOfTest(sql, testKey)))

/** In whichever environment it passed last. */
export const latestPass = (scope: InWorkspace, projectId: string, testKey: string) =>
  Effect.flatMap(Sql, (sql) => {
    const isLatest = sql`passed_at = (select max(passed_at) from last_passes
      where project_id = ${projectId} and ${isOfTest(sql, testKey)})`
    return passRows(scope).find({ projectId }, isOfTest(sql, testKey), isLatest)
  })

/** Those of saved tests that still exist, and those of a repository's default branch from the last 30 days. */
export const isRecentPass = (sql: Sql, scope: InWorkspace) =>
  sql`case when test_key like '%:%' then is_mainline and passed_at > now() - interval '30 days'
    else test_key in (select id::text from tests where ${inWorkspace(sql, scope, "tests")}) end`

export const recentPasses = (scope: InWorkspace, projectId: string) =>
  Effect.flatMap(Sql, (sql) => passRows(scope).all({ projectId }, isRecentPass(sql, scope)))

/** The condition that a run shows how its test fares as it is written, on the default branch. */
export const isMainline = (sql: Sql) => sql`(runs.is_typical and not runs.is_dirty
  and (runs.branch is null or runs.branch = (select default_branch from projects p where p.id = runs.project_id)))`

const pagesIn = ({ elements }: Touches) => JSON.stringify([...new Set(elements.map(({ url }) => printable(url, 2000)))])

/** Keeps what passing runs touched. A run of a branch or a preview replaces only another such. */
export const keepTouches = Effect.fnUntraced(function* (
  scope: InWorkspace,
  passes: ReadonlyArray<{ readonly runId: string; readonly touches: Touches }>
) {
  const sql = yield* Sql
  const rows = passes.map(
    ({ runId, touches }) =>
      sql`(${newId()}::uuid, ${runId}::uuid, ${JSON.stringify(touches)}::text, ${pagesIn(touches)}::text)`
  )
  if (rows.length > 0)
    yield* sql`
      insert into last_passes as old (id, workspace_id, project_id, environment_id, run_id, test_key, is_mainline, touches, pages)
      select distinct on (md5(test_key)) given.id, runs.workspace_id, runs.project_id, e.id, runs.id, test_key,
        ${isMainline(sql)}, touches::json, pages::jsonb
      from (values ${sql.csv(rows)}) as given (id, run_id, touches, pages) join runs on runs.id = run_id
        left join environments e on e.project_id = runs.project_id and e.name = runs.environment
      where ${inWorkspace(sql, scope, "runs")} and test_key is not null order by md5(test_key)
      on conflict (project_id, md5(test_key), environment_id) do update
      set run_id = excluded.run_id, is_mainline = excluded.is_mainline, touches = excluded.touches,
        pages = excluded.pages, passed_at = now()
      where excluded.is_mainline or not old.is_mainline`
})
