import { type CoverageKind, Instant, Inventory } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, table } from "../database/table.ts"
import { journeyRows } from "../journey/journeyRows.ts"
import { readEvidence, testsReaching } from "../map/readEvidence.ts"
import { fileSpots } from "./fileSpots.ts"
import { journeySpot, pageSpots } from "./pageSpots.ts"
import { readVisits } from "./readVisits.ts"
import { ruleSpots } from "./ruleSpots.ts"
import { gapsFirst, type Reachers, type Spot } from "./Spot.ts"

const fields = { id: Schema.String, commit: Schema.String, updatedAt: Instant }
export const inventoryStamps = table("inventories", Schema.Struct(fields), { noun: "inventory" })
export const inventoryRows = table("inventories", Schema.Struct({ ...fields, inventory: Inventory }), {
  noun: "inventory"
})

const build = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const sql = yield* Sql
  const evidence = yield* readEvidence(scope, projectId, null)
  const sent = yield* inventoryRows(scope).find({ projectId })
  const visits = yield* readVisits(scope, projectId, evidence)
  const journeys = yield* journeyRows(scope).all({ projectId })
  const scanned = yield* sql<{ pattern: string }>`
    select pattern from baseline_pages where ${inWorkspace(sql, scope, "baseline_pages")} and project_id = ${projectId}
    union select pattern from app_changes
    where ${inWorkspace(sql, scope, "app_changes")} and project_id = ${projectId} and kind = 'added' and is_current`
  const savedRules = yield* sql<Omit<Inventory["rules"][number], "tests">>`
    select key, statement, paths, routes from rules where ${inWorkspace(sql, scope, "rules")} and project_id = ${projectId}`
  const claims = yield* sql<{ key: string; tests: Array<string> }>`
    select key, json_agg(id) as tests from tests, jsonb_array_elements_text(rules) as key
    where ${inWorkspace(sql, scope, "tests")} and project_id = ${projectId} group by key`
  const claimers = new Map(claims.map(({ key, tests }) => [key, tests]))
  const rules = [...savedRules.map((it) => ({ ...it, tests: [] })), ...(sent?.inventory.rules ?? [])].map((it) => ({
    ...it,
    tests: [...it.tests, ...(claimers.get(it.key) ?? [])]
  }))

  const testsOf = (reachers: Reachers) => testsReaching(evidence, reachers)
  const files = fileSpots(evidence, sent?.inventory)
  const spots: Record<CoverageKind, Array<Spot>> = {
    pages: pageSpots(visits, [...journeys.flatMap(({ pages }) => pages), ...scanned.map(({ pattern }) => pattern)]),
    journeys: journeys.map((journey) => journeySpot(journey, visits, testsOf)),
    rules: ruleSpots(evidence, files, rules),
    files
  }
  const tallies = Record.map(spots, (all) => {
    const tally = { uncovered: 0, partial: 0, covered: 0 }
    for (const { status } of all.sort(gapsFirst)) tally[status]++
    return tally
  })
  const counts = new Map<string, number>()
  return {
    spots,
    tallies,
    commit: sent?.commit ?? null,
    testsOf,
    cellOf(kind: CoverageKind, { reachers, parts: _, ...cell }: Spot) {
      const tests = counts.get(`${kind} ${cell.key}`) ?? testsOf(reachers()).size
      counts.set(`${kind} ${cell.key}`, tests)
      return { ...cell, tests }
    }
  }
})

const kept = new LRUCache<string, { stamp: string; coverage: Effect.Effect.Success<ReturnType<typeof build>> }>({
  max: 4
})

/** A page asks for its picture and its table at once, and both wait for one build. */
const building = Effect.unsafeMakeSemaphore(1)

/** A project's coverage map. It is worked out again only when something that it is made from has changed. */
export const readCoverage = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const sql = yield* Sql
  const stampOf = (name: string, version = "xmin::text::bigint", condition = "true") =>
    sql`(select concat(count(*), ' ', sum(${sql.literal(version)})) from ${sql(name)}
      where ${inWorkspace(sql, scope, name)} and project_id = ${projectId} and ${sql.literal(condition)})`
  const stamps = [
    // Any write to a row gives it a new `xmin`.
    ...["inventories", "tests", "journeys", "rules", "baseline_pages"].map((name) => stampOf(name)),
    stampOf("maps", undefined, "branch is null"),
    stampOf("app_changes", undefined, "kind = 'added' and is_current"),
    stampOf("last_passes", "hashtext(pages::text || is_mainline || current_date)")
  ]
  const [{ stamp } = { stamp: "" }] = yield* sql<{ stamp: string }>`select concat_ws(',', ${sql.csv(stamps)}) as stamp`
  const known = () => (kept.get(projectId)?.stamp === stamp ? kept.get(projectId)?.coverage : undefined)
  const renew = Effect.gen(function* () {
    const coverage = known() ?? (yield* build(scope, projectId))
    kept.set(projectId, { stamp, coverage })
    return coverage
  })
  return known() ?? (yield* building.withPermits(1)(renew))
})
