import { api, Issue, refuse } from "@vera/sdk/api"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { holdsWords, searchText } from "../database/search.ts"
import { table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { testSummaries } from "../test/testRows.ts"

export const issueRows = table("issues", Issue, {
  noun: "issue",
  computed: {
    tests: `select coalesce(jsonb_agg(jsonb_build_object(
        'testId', t.id, 'name', t.name, 'runId', c.run_id, 'failingIn', coalesce(c.failing_in, '[]'),
        'state', case when c.run_id is null then 'not_run' when not c.is_passing then 'failing'
          when c.has_failed then 'fixed' else 'passing' end) order by l.id), '[]')
      from issue_tests l join tests t on t.id = l.test_id, lateral (
        select (array_agg(run_id order by queued_at desc))[1] as run_id,
          (array_agg(is_passing order by queued_at desc))[1] as is_passing, bool_or(has_failed) as has_failed,
          jsonb_agg(environment order by environment) filter (where not is_passing) as failing_in
        from issue_checks where link_id = l.id) c
      where l.issue_id = issues.id`
  }
})
const linkRows = table("issue_tests", Schema.Struct({ id: Schema.String }), { noun: "link" })

const latestFirst = { by: "number", isDescending: true }

export const issues = implement(api.issues, {
  *list(principal, { projectId, status, severity, testId, search, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const where = [
      { projectId, severity },
      status && sql.in("status", status),
      testId !== undefined && sql`id in (select issue_id from issue_tests where test_id = ${testId})`,
      holdsWords(sql, search)
    ]
    return yield* issueRows(principal).page(paging, where, latestFirst)
  },
  *create(principal, { description = "", ...input }) {
    const { id: projectId } = yield* projectRows(principal).lock(input.projectId)
    const [last] = (yield* issueRows(principal).page({ limit: 1 }, [{ projectId }], latestFirst)).items
    return yield* issueRows(principal).insert({
      ...input,
      description,
      number: (last?.number ?? 0) + 1,
      reporter: principal.name,
      searchText: searchText(input.title, description)
    })
  },
  *get(principal, { issueId }) {
    return yield* issueRows(principal).get(issueId)
  },
  *update(principal, { issueId, ...changes }) {
    const before = yield* issueRows(principal).lock(issueId)
    const { title = before.title, description = before.description } = changes
    return yield* issueRows(principal).update(issueId, {
      ...changes,
      searchText: searchText(title, description),
      updatedAt: new Date()
    })
  },
  *link(principal, key) {
    const { projectId } = yield* issueRows(principal).lock(key.issueId)
    if ((yield* testSummaries(principal).get(key.testId)).projectId !== projectId)
      return yield* refuse("invalid_request", "The test belongs to another project than the issue.")
    if (!(yield* linkRows(principal).find(key))) yield* linkRows(principal).insert(key)
    return yield* issueRows(principal).update(key.issueId, { updatedAt: new Date() })
  },
  *unlink(principal, key) {
    yield* linkRows(principal).remove(key)
  }
})
