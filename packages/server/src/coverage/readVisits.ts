import type { Evidence } from "@vera/impact/maps"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace } from "../database/table.ts"
import { isVisitOf } from "../journey/judgeJourney.ts"
import { isRecentPass } from "../repair/lastPasses.ts"
import { type Reachers, together } from "./Spot.ts"

/** Who goes to which paths: a repository's tests by the default branch's footprints, and saved ones by their steps and last passes. */
export const readVisits = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, evidence: Evidence) {
  const sql = yield* Sql
  const rows = yield* sql<{ page: string; keys: Array<string> }>`
    select page, json_agg(distinct key) as keys from (
      select id::text as key, pages from tests where ${inWorkspace(sql, scope, "tests")} and project_id = ${projectId}
      union all select test_key, pages from last_passes
      where ${inWorkspace(sql, scope, "last_passes")} and project_id = ${projectId} and ${isRecentPass(sql, scope)}
    ) as visits, jsonb_array_elements_text(pages) as page where page like '/%' group by page`
  const saved = new Map(rows.map(({ page, keys }) => [page, keys]))
  const requested = evidence.subjects("requests").filter((path) => evidence.used("requests", path, "GET") !== 0n)
  const shown = new Set([...saved.keys(), ...evidence.subjects("pages").filter((it) => it.startsWith("/"))])
  const paths = [...new Set([...shown, ...requested])]
  const usersOf = (channel: string, path: string, member?: string) =>
    evidence.knows(channel, path) ? evidence.used(channel, path, member) : 0n
  const visitorsAt = (path: string): Reachers => ({
    rows: usersOf("requests", path, "GET") | usersOf("pages", path),
    keys: saved.get(path) ?? []
  })
  // Journeys share their pages.
  const visitors = new Map<string, Reachers>()
  return {
    /** A request does not say whether it was for a page, so files and an API's paths are told by their looks. */
    pages: paths.filter(
      (path) => shown.has(path) || !/(^|\/)(api|graphql|v\d+)(\/|$)|^\/[@_]|\.(?!html?$)\w+$/.test(path)
    ),
    visitorsAt,
    /** Of every path that fits a pattern. */
    visitorsOf(page: string) {
      const found = visitors.get(page) ?? together(paths.filter(isVisitOf(page)).map(visitorsAt))
      visitors.set(page, found)
      return found
    }
  }
})

export type Visits = Effect.Effect.Success<ReturnType<typeof readVisits>>
