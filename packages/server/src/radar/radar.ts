import { api, type ProjectRadar, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import { implement } from "../access/implement.ts"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { cancelRuns } from "../run/endRuns.ts"
import { runSummaries } from "../run/runRows.ts"
import { waitFor } from "../run/waitFor.ts"
import { nextFiring } from "../schedule/nextFiring.ts"
import { testRows } from "../test/testRows.ts"
import { tests } from "../test/tests.ts"
import { baselineRows, changeRows, changeStates, radarLinker, radarRows, readRadar, scanRows } from "./radarRows.ts"
import { reviewChange } from "./reviewChange.ts"
import { settleScan } from "./settleScan.ts"
import { aimOf, startScan } from "./startScan.ts"

const overview = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const [last] = (yield* scanRows(scope).page({ limit: 1 }, [{ projectId }])).items
  const count = (disposition: string) => changeStates(scope).count({ projectId, disposition })
  return {
    ...(yield* readRadar(scope, projectId)),
    lastScan: last ? (yield* radarLinker(scope)).scan(last) : null,
    baselinePages: yield* baselineRows(scope).count({ projectId }),
    changes: yield* Effect.all({
      unreviewed: count("unreviewed"),
      expected: count("expected"),
      suspect: count("suspect")
    })
  } satisfies ProjectRadar
})

const readChange = (scope: InWorkspace, changeId: string) =>
  Effect.zipWith(changeRows(scope).get(changeId), radarLinker(scope), (row, link) => link.change(row))

export const radar = implement(api.radar, {
  *get(principal, { projectId }) {
    yield* projectRows(principal).get(projectId)
    return yield* overview(principal, projectId)
  },
  *configure(principal, { projectId, ...changes }) {
    yield* projectRows(principal).lock(projectId)
    const given = Record.filter<string, unknown>(changes, (value) => value !== undefined)
    const radar = { ...(yield* readRadar(principal, projectId)), ...given }
    const { cron, timezone } = radar
    // The zone of a radar that has no schedule is checked all the same.
    const nextAt = yield* nextFiring({ cron: cron ?? "@daily", timezone }, new Date())
    if (cron !== null || changes.environment || changes.role) yield* aimOf(principal, radar)
    yield* radarRows(principal).put({ projectId }, { ...radar, nextAt: cron === null ? null : nextAt })
    return yield* overview(principal, projectId)
  },
  *scan(principal, { projectId, ...aim }) {
    return (yield* radarLinker(principal)).scan(yield* startScan(principal, projectId, aim))
  },
  *scans(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    const page = yield* scanRows(principal).page(paging, [{ projectId }])
    return { ...page, items: page.items.map((yield* radarLinker(principal)).scan) }
  },
  *wait(principal, { scanId, timeoutMs }) {
    const { runId, finishedAt } = yield* scanRows(principal).get(scanId)
    if (runId && !finishedAt) {
      yield* waitFor(runId, { timeoutMs }, runSummaries(principal).get(runId))
      yield* settleScan(principal, scanId)
    }
    return (yield* radarLinker(principal)).scan(yield* scanRows(principal).get(scanId))
  },
  *changes(principal, { disposition, limit, cursor, ...filters }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(filters.projectId)
    const where = [filters, disposition && sql.in("disposition", disposition)]
    const page = yield* changeRows(principal).page({ limit, cursor }, where)
    return { ...page, items: page.items.map((yield* radarLinker(principal)).change) }
  },
  *change(principal, { changeId }) {
    return yield* readChange(principal, changeId)
  },
  *screenshot(principal, { changeId, side }) {
    const picture = (yield* changeRows(principal).get(changeId))[`${side}Picture`]
    const stored = picture && (yield* (yield* ArtifactStore).get(picture.key, picture.type))
    return stored ?? (yield* refuse("not_found", "The screenshot has expired, or was never taken."))
  },
  *review(principal, { changeId, disposition }) {
    const { projectId } = yield* changeStates(principal).get(changeId)
    yield* projectRows(principal).lock(projectId)
    yield* reviewChange(principal, { projectId, id: changeId }, disposition)
    return yield* readChange(principal, changeId)
  },
  *reviewAll(principal, { projectId, changeIds, disposition }) {
    yield* projectRows(principal).lock(projectId)
    for (const id of changeIds) yield* reviewChange(principal, { projectId, id }, disposition)
    return yield* overview(principal, projectId)
  },
  *cover(principal, { changeId }) {
    const { projectId, suggestion, coveredBy } = yield* changeRows(principal).lock(changeId)
    if (coveredBy) return yield* testRows(principal).get(coveredBy)
    if (!suggestion) return yield* refuse("conflict", "Only a new page that no test visits has a suggested test.")
    const test = yield* tests.create(principal, { projectId, definition: suggestion, note: "Suggested by the radar" })
    yield* changeStates(principal).update(changeId, { coveredBy: test.id })
    return test
  },
  *baseline(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* baselineRows(principal).page(paging, [{ projectId }], { by: "pattern" })
  },
  *reset(principal, { projectId }) {
    yield* projectRows(principal).lock(projectId)
    // A scan that is under way reports only what differs from the old baseline.
    const problem = `${principal.name} reset the baseline.`
    yield* cancelRuns(principal, { projectId, source: "scan" }, problem)
    const open = { projectId, finishedAt: null }
    yield* scanRows(principal).updateAll({ outcome: "cancelled", problem, finishedAt: new Date() }, open)
    yield* changeStates(principal).removeAll({ projectId })
    yield* baselineRows(principal).removeAll({ projectId })
  }
})
