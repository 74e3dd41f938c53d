import type { Scan, ScannedPage } from "@vera/core/radar"
import { diffScan, suggestSmokeTest } from "@vera/radar"
import { mostRisksListed } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { InWorkspace } from "../database/table.ts"
import { asColumn, baselineOf } from "./baseline.ts"
import { changeStates, type Sighting, type View, viewOf } from "./radarRows.ts"
import { readRisks } from "./readRisks.ts"

interface Finished {
  readonly id: string
  readonly scan: Scan
  readonly sight: (page: ScannedPage) => Sighting
}

/**
 * Leaves one current change for each page that differs from the baseline. `endangered` has each test that touches a
 * changed element, with the time since when. Call it with the project's row locked.
 */
export const recordScan = Effect.fnUntraced(function* (scope: InWorkspace, view: View, { id, scan, sight }: Finished) {
  const [baseline, rows] = [baselineOf(scope, view), changeStates(scope)]
  const known = yield* baseline.known
  const before = yield* baseline.read([...scan.pages, ...scan.lost].map(({ pattern }) => pattern))
  const { changes, absorbed, dropped } = diffScan(known, scan, (pattern) => before.get(pattern)?.page)
  yield* baseline.remove(dropped)
  yield* baseline.put(absorbed.map(sight))

  const keys = new Set(changes.map(({ key }) => key))
  const unreached = new Set(scan.unreached.map(asColumn))
  const wasCutShort = scan.leftOut.some(({ reason }) => reason === "time-limit")
  const seen = new Map(scan.pages.map((page) => [asColumn(page.pattern), page]))
  const earlier = new Map((yield* rows.all(viewOf(view), { isCurrent: true })).map((row) => [row.key, row]))
  for (const { id, key, kind, pattern, disposition } of earlier.values()) {
    const isUnknown = !seen.has(pattern) && (kind === "added" ? wasCutShort : unreached.has(pattern))
    if (keys.has(key) || isUnknown) continue
    // It was undone, or the page differs in another way now, which nobody has reviewed.
    yield* disposition === "expected" ? rows.update(id, { isCurrent: false }) : rows.remove(id)
  }

  const endangered = new Map<string, string>()
  for (const { change, tests, rules } of yield* readRisks(scope, view, changes)) {
    const { key, cause, kind, elements } = change
    const pattern = asColumn(change.pattern)
    const page = seen.get(pattern)
    const [was, now] = [before.get(change.pattern) ?? null, page ? sight(page) : null]
    const smoke = kind === "added" && page && tests.length === 0 ? suggestSmokeTest(page) : undefined
    const latest = {
      scanId: id,
      lastSeenAt: new Date(),
      address: asColumn(change.url),
      title: asColumn(change.title),
      summary: asColumn(change.summary),
      elements,
      was,
      now,
      beforePicture: was?.picture ?? null,
      afterPicture: now?.picture ?? null,
      testsAtRisk: tests.slice(0, mostRisksListed),
      testCount: tests.length,
      rulesAtRisk: rules,
      suggestion: smoke ? { ...smoke, role: view.role || null } : null
    }
    const same = earlier.get(key)
    const { createdAt } = yield* same
      ? rows.update(same.id, latest)
      : rows.insert({ ...viewOf(view), ...latest, key, cause, kind, pattern })
    for (const { test, through } of tests)
      if (through === "element" && createdAt > (endangered.get(test) ?? "")) endangered.set(test, createdAt)
  }
  const newChanges = changes.filter(({ key }) => !earlier.has(key)).length
  return { isFirst: known.length === 0, changes: changes.length, newChanges, endangered }
})
