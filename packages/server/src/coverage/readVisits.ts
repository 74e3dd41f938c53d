import type { Evidence } from "@vera/impact/maps"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace } from "../database/table.ts"
import { isVisitOf } from "../journey/judgeJourney.ts"
import { type Reachers, together } from "./Spot.ts"

/** Who goes to which paths: a repository's tests by the default branch's footprints, and saved ones by their steps. */
export const readVisits = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, evidence: Evidence) {
  const sql = yield* Sql
  const rows = yield* sql<{ page: string; keys: Array<string> }>`
    select page, json_agg(id) as keys from tests, jsonb_array_elements_text(pages) as page
    where ${inWorkspace(sql, scope, "tests")} and project_id = ${projectId} group by page`
  const saved = new Map(rows.map(({ page, keys }) => [page, keys]))
  const requested = evidence.subjects("requests").filter((path) => evidence.used("requests", path, "GET") !== 0n)
  const paths = [...new Set([...saved.keys(), ...requested])]
  const visitorsAt = (path: string): Reachers => ({
    rows: evidence.knows("requests", path) ? evidence.used("requests", path, "GET") : 0n,
    keys: saved.get(path) ?? []
  })
  return {
    /** A request does not say whether it was for a page, so files and an API's paths are told by their looks. */
    pages: paths.filter(
      (path) => saved.has(path) || !/(^|\/)(api|graphql|v\d+)(\/|$)|^\/[@_]|\.(?!html?$)\w+$/.test(path)
    ),
    visitorsAt,
    /** Of every path that fits a pattern. */
    visitorsOf: (page: string) => together(paths.filter(isVisitOf(page)).map(visitorsAt))
  }
})

export type Visits = Effect.Effect.Success<ReturnType<typeof readVisits>>
