import { toKnownPage } from "@vera/core/radar"
import { oneLine } from "@vera/sdk/report"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, newId } from "../database/table.ts"
import { knownRows, type Sighting, sightingRows, type View, viewOf } from "./radarRows.ts"

/** Text from a page or an agent, as a text column can hold it. */
export const asColumn = (text: string) => oneLine(text, 4000)

const amongPatterns = (sql: Sql, patterns: ReadonlyArray<string>) =>
  sql`pattern in (select json_array_elements_text(${JSON.stringify(patterns.map(asColumn))}::text::json))`

/** The pages that one view's scans are compared with. Change it only with the project's row locked. */
export const baselineOf = (scope: InWorkspace, given: View) => {
  const view = viewOf(given)
  const remove = (patterns: ReadonlyArray<string>) =>
    Effect.flatMap(
      Sql,
      (sql) => sql`
        delete from baseline_pages where ${inWorkspace(sql, scope, "baseline_pages")}
          and environment_id = ${view.environmentId} and role = ${view.role} and ${amongPatterns(sql, patterns)}`
    )
  return {
    known: Effect.map(knownRows(scope).all(view), (rows) => rows.map(({ known }) => known)),
    read: Effect.fnUntraced(function* (patterns: ReadonlyArray<string>) {
      const rows = yield* sightingRows(scope).all(view, amongPatterns(yield* Sql, patterns))
      return new Map(rows.map(({ sighting }) => [sighting.page.pattern, sighting]))
    }),
    remove,
    put: Effect.fnUntraced(function* (sightings: ReadonlyArray<Sighting>) {
      const sql = yield* Sql
      for (const some of Arr.chunksOf(sightings, 100)) {
        yield* remove(some.map(({ page }) => page.pattern))
        const rows = some.map((sighting) => ({
          ...view,
          id: newId(),
          workspaceId: scope.workspaceId,
          pattern: asColumn(sighting.page.pattern),
          address: asColumn(sighting.page.url),
          title: asColumn(sighting.page.title),
          known: JSON.stringify(toKnownPage(sighting.page)),
          sighting: JSON.stringify(sighting),
          pictureKey: sighting.picture?.key ?? null
        }))
        yield* sql`insert into baseline_pages ${sql.insert(rows)} on conflict do nothing`
      }
    })
  }
}

/** The keys of the pictures that outlast retention: those of baselines, and of changes that are open. */
export const pinnedPictures = Effect.flatMap(Sql, (sql) =>
  Effect.map(
    sql<{ key: string | null }>`
      select picture_key as key from baseline_pages
      union select unnest(array[before_picture->>'key', after_picture->>'key']) from app_changes where is_current`,
    (rows) => new Set(rows.map(({ key }) => key))
  )
)
