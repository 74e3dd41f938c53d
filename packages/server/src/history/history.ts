import { api, TestHealth, type TrendDay } from "@vera/sdk/api"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { inWorkspace, table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { isOfTest } from "./isOfTest.ts"

// Both tables are written by the trigger that sees each run end.
const healthRows = table("test_health", Schema.Struct({ id: Schema.String, ...TestHealth.fields }), {
  noun: "test",
  computed: {
    flakeRate: "cardinality(array_positions(recent, 'flaky'))::float8 / cardinality(recent)",
    isQuarantined: `exists (select 1 from quarantine q where q.project_id = test_health.project_id
      and md5(q.test_key) = md5(test_health.test_key) and q.expires_at > now())`
  }
})

export const history = implement(api.history, {
  *health(principal, { only, testKey, limit, cursor, ...filters }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(filters.projectId)
    const where = [
      filters,
      isOfTest(sql, testKey),
      only === "failing" && sql`last_status in ('failed', 'error')`,
      only === "flaky" && sql`'flaky' = any(recent)`,
      // Nobody tells the server when a repository's test is removed.
      sql`case when test_id is null then last_run_at > now() - interval '30 days'
        else exists (select 1 from tests where tests.id = test_id) end`
    ]
    const page = yield* healthRows(principal).page({ limit, cursor }, where, { by: "name" })
    return { ...page, items: page.items.map(Struct.omit("id")) }
  },
  *trends(principal, { projectId, days = 30 }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const totals = ["passed", "flaky", "failed", "error", "durationMs", "savedMs"]
    const items = yield* sql<TrendDay>`
      select to_char(days.day, 'YYYY-MM-DD') as day, ${sql.csv(totals.map((it) => sql`coalesce(${sql(it)}, 0) as ${sql(it)}`))}
      from (select (now() at time zone 'UTC')::date - ago as day from generate_series(0, ${days - 1}::int) as ago) as days
      left join run_days on run_days.day = days.day and project_id = ${projectId} and ${inWorkspace(sql, principal, "run_days")}
      order by days.day`
    return { items }
  }
})
