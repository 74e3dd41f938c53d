import { api, type OutputOf, TestHealth, type TrendDay } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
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

const conditions = {
  failing: "last_status in ('failed', 'error')",
  flaky: "'flaky' = any(recent)",
  // Nobody tells the server when a repository's test is removed.
  current: `case when test_id is null then last_run_at > now() - interval '30 days'
    else exists (select 1 from tests where tests.id = test_id) end`
}

export const history = implement(api.history, {
  *health(principal, { only, testKey, search = "", limit, cursor, ...filters }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(filters.projectId)
    const where = [
      filters,
      isOfTest(sql, testKey),
      only && sql.literal(conditions[only]),
      sql.literal(conditions.current),
      ...(search.match(/\S+/g) ?? []).map((word) => sql`strpos(lower(concat(name, ' ', file)), lower(${word})) > 0`)
    ]
    const page = yield* healthRows(principal).page({ limit, cursor }, where, { by: "name" })
    return { ...page, items: page.items.map(Struct.omit("id")) }
  },
  *summary(principal, { projectId }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const of = (name: string) =>
      sql`${sql(name)} where project_id = ${projectId} and ${inWorkspace(sql, principal, name)}`
    const tests = (condition: string) => sql`count(distinct test_key) filter (where ${sql.literal(condition)})`
    // Postgres refuses to look inside a document that holds a NUL, as page text may, so the keys are found in its text.
    const keys = sql`regexp_matches(tests_at_risk::text, ${String.raw`"test":"((?:[^"\\]|\\.)*)"`}, 'g')`
    const [summary] = yield* sql<OutputOf<typeof api.history.summary>>`
      select ${tests("true")} as tests, ${tests(conditions.failing)} as failing, ${tests(conditions.flaky)} as flaky,
        (select coalesce(greatest(count(distinct key), max(test_count)), 0) from (
          select test_count, ${keys} as key from ${of("app_changes")} and is_current and disposition <> 'expected'
        ) as risks) as at_risk,
        exists (select from ${of("runs")}) as has_runs,
        exists (select from ${of("tests")}) as has_saved_tests
      from ${of("test_health")} and ${sql.literal(conditions.current)}`
    return summary ?? (yield* Effect.dieMessage("An aggregate gave no row."))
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
