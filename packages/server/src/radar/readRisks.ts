import { partsOfTestId } from "@vera/core"
import type { PageChange } from "@vera/core/radar"
import { matchesRoute } from "@vera/impact/maps"
import { patternOf, type TestUse, testsAtRisk } from "@vera/radar"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { inventoryRows } from "../coverage/readCoverage.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { readEvidence, testsReaching } from "../map/readEvidence.ts"
import { recentPasses } from "../repair/lastPasses.ts"
import { ruleRows } from "../rule/rules.ts"
import type { View } from "./radarRows.ts"

const Strings = Schema.Array(Schema.String)
const testPages = table(
  "tests",
  Schema.Struct({ id: Schema.String, name: Schema.String, rules: Strings, pages: Strings }),
  { noun: "test" }
)

const pathOf = (pattern: string) => pattern.replace(/[?#].*/, "")

/**
 * Each change with the tests and rules that it puts at risk. A test is known by what it touched when it last passed,
 * by its steps if the server owns it, and by the default branch's footprints.
 */
export const readRisks = Effect.fnUntraced(function* (
  scope: InWorkspace,
  { projectId, environmentId }: View,
  changes: ReadonlyArray<PageChange>
) {
  if (changes.length === 0) return []
  const uses = new Map<string, TestUse>()
  const add = (id: string, { urls = [], rules = [], ...more }: Partial<TestUse>) => {
    const use = uses.get(id) ?? { id, name: partsOfTestId(id).slice(1).join(" › ") || id, urls: [], touched: [] }
    uses.set(id, { ...use, ...more, urls: [...use.urls, ...urls], rules: [...(use.rules ?? []), ...rules] })
  }

  for (const { id, name, rules, pages } of yield* testPages(scope).all({ projectId }))
    add(id, { name, rules, urls: pages })
  // What a test touched in another environment serves where it has not passed in this one.
  for (const pass of yield* recentPasses(scope, projectId))
    if (pass.environmentId === environmentId || !uses.get(pass.testKey)?.touched.length)
      add(pass.testKey, { touched: pass.touches.elements })
  const evidence = yield* readEvidence(scope, projectId, null)
  const changed = new Set(changes.map(({ pattern }) => pathOf(pattern)))
  for (const path of evidence.subjects("requests").filter((it) => changed.has(patternOf(it))))
    for (const id of testsReaching(evidence, { rows: evidence.used("requests", path, "GET"), keys: [] }))
      add(id, { urls: [path] })
  const sent = (yield* inventoryRows(scope).find({ projectId }))?.inventory.rules ?? []
  for (const { key, tests } of sent) for (const id of tests) add(id, { rules: [key] })

  const rules = [...(yield* ruleRows(scope).all({ projectId })), ...sent]
  const risksOf = testsAtRisk(uses.values())
  return changes.map((change) => {
    const tests = risksOf(change)
    const isRouted = (route: string) => matchesRoute(route.replace(/^GET\s+/, ""), pathOf(change.url))
    const routed = rules.flatMap(({ key, routes }) => (routes.some(isRouted) ? key : []))
    return { change, tests, rules: [...new Set([...tests.flatMap((it) => it.rules), ...routed])].sort() }
  })
})
