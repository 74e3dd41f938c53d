import { pagesArtifact, type ScannedPage } from "@vera/core/radar"
import { Id, RunDetail } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { systemPrincipal } from "../access/Principal.ts"
import { atomically, Sql } from "../database/Database.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { orExplain } from "../operation/orExplain.ts"
import { projectRows } from "../project/projectRows.ts"
import { tryTestsAtRisk } from "../repair/tryTestsAtRisk.ts"
import { artifactKey } from "../run/artifacts.ts"
import { runStates } from "../run/runRows.ts"
import { failScan } from "./failScan.ts"
import { type Sighting, scanRows } from "./radarRows.ts"
import { readScannedPages } from "./readScannedPages.ts"
import { recordScan } from "./recordScan.ts"

const OpenScan = Schema.Struct({
  id: Id,
  projectId: Id,
  environmentId: Schema.NullOr(Id),
  role: Schema.String,
  runId: Id
})
const openScans = table("scans", OpenScan, { noun: "scan" })

const endedRuns = table(
  "runs",
  Schema.Struct({
    ...RunDetail.pick("id", "projectId", "status", "message", "work", "result").fields,
    workspaceId: Id,
    leaseToken: Schema.NullOr(Schema.String)
  }),
  { noun: "run" }
)

const settle = Effect.fnUntraced(function* (scope: InWorkspace, { id, runId, ...open }: typeof OpenScan.Type) {
  const run = yield* endedRuns(scope).get(runId)
  const { status, message, work, result } = run
  const { environmentId } = open
  if (status === "cancelled")
    return yield* scanRows(scope).update(id, { outcome: status, problem: message, finishedAt: new Date() })
  if (!environmentId) return yield* failScan(scope, id, "Its environment was deleted.")
  if (status !== "passed" || result?.kind !== "scan" || !result.scan || work?.kind !== "scan")
    return yield* failScan(scope, id, result?.message ?? "Its executor sent no scan.")

  const types = new Map(result.attempts[0]?.artifacts.map((it) => [it.name, it.contentType]))
  const keyOf = (name: string) => artifactKey(run, { runId, attempt: 0, name })
  const sight = (page: ScannedPage): Sighting => {
    const { name = "", width = 0, height = 0 } = page.picture ?? {}
    const type = /^image\/(png|jpeg|webp)$/.exec(types.get(name) ?? "")?.[0]
    return { page, picture: type ? { key: keyOf(name), type, width, height } : null }
  }
  const view = { ...open, environmentId }
  const { lost, ...summary } = result.scan
  const scan = { ...result.scan, pages: yield* readScannedPages(keyOf(pagesArtifact)) }
  const { endangered, ...counts } = yield* recordScan(scope, view, { id, scan, sight })
  yield* scanRows(scope).update(id, { ...counts, summary, outcome: "passed", finishedAt: new Date() })
  // Each night would otherwise keep one more list of the baseline.
  yield* runStates(scope).update(runId, { work: { ...work, job: { ...work.job, known: [], unread: [], seeds: [] } } })
  yield* tryTestsAtRisk(systemPrincipal(scope.workspaceId, "The radar"), view, endangered)
})

const hasEnded = (sql: Sql) =>
  sql`scans.finished_at is null and (select r.finished_at is not null from runs r where r.id = scans.run_id)`

/** Compares a scan whose run has ended with the baseline. Any number of callers may: one does it, the others wait. */
export const settleScan = (scope: InWorkspace, id: string) =>
  atomically(function* () {
    const find = openScans(scope).find({ id }, hasEnded(yield* Sql))
    const found = yield* find
    if (!found) return
    yield* projectRows(scope).lock(found.projectId)
    if (yield* find) yield* orExplain(settle(scope, found), (problem) => failScan(scope, id, problem))
  })

export const settleScans = Effect.flatMap(Sql, (sql) =>
  Effect.flatMap(
    sql<InWorkspace & { id: string }>`select workspace_id, id from scans where ${hasEnded(sql)}`,
    (ended) => Effect.forEach(ended, (it) => settleScan(it, it.id), { discard: true })
  )
)
