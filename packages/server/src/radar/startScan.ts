import type { ScanJob } from "@vera/core/radar"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { readVisits } from "../coverage/readVisits.ts"
import type { InWorkspace } from "../database/table.ts"
import { jobEnvironment, readEnvironment } from "../environment/readEnvironment.ts"
import { readEvidence } from "../map/readEvidence.ts"
import { projectRows } from "../project/projectRows.ts"
import { queueErrand } from "../run/queueErrand.ts"
import { baselineOf } from "./baseline.ts"
import { type RadarRow, readRadar, scanRows } from "./radarRows.ts"

const mostSeeds = 5000

interface Aim {
  readonly environment?: string | undefined
  /** Null is nobody. */
  readonly role?: string | null | undefined
}

/** The environment and role that a scan would have. The radar's role belongs to the radar's environment. */
export const aimOf = Effect.fnUntraced(function* (scope: InWorkspace, radar: typeof RadarRow.Type, aim: Aim = {}) {
  const environment = yield* readEnvironment(scope, radar.projectId, aim.environment ?? radar.environment ?? undefined)
  const usual = radar.role !== null && (aim.environment === undefined || environment.roles.includes(radar.role))
  const role = aim.role === undefined ? ((usual ? radar.role : environment.settings.role) ?? null) : aim.role
  if (!environment.settings.baseUrl)
    return yield* refuse("invalid_request", `"${environment.name}" has no baseUrl to scan. Give it one.`)
  if (role !== null && !environment.roles.includes(role))
    return yield* refuse("invalid_request", `"${environment.name}" has no role "${role}". Capture it first.`)
  return { environment, role, view: { projectId: radar.projectId, environmentId: environment.id, role: role ?? "" } }
})

/** Queues a scan, unless the same environment and role have one that is open. Call it in a transaction. */
export const startScan = Effect.fnUntraced(function* (principal: Principal, projectId: string, aim?: Aim) {
  yield* projectRows(principal).lock(projectId)
  const radar = yield* readRadar(principal, projectId)
  const { environment, role, view } = yield* aimOf(principal, radar, aim)
  const open = yield* scanRows(principal).find(view, { finishedAt: null })
  if (open) return open
  const { pages } = yield* readVisits(principal, projectId, yield* readEvidence(principal, projectId, null))
  const [last] = (yield* scanRows(principal).page({ limit: 1 }, [view, { outcome: "passed" }])).items
  const settings = jobEnvironment(environment)
  const job: ScanJob = {
    environment: { ...settings, radar: { ...settings.radar, ...radar.bounds } },
    role,
    seeds: pages.filter((it) => !it.includes("*")).slice(0, mostSeeds),
    known: yield* baselineOf(principal, view).known,
    unread: last?.summary?.unread
  }
  const runId = yield* queueErrand(principal, {
    source: "scan",
    name: `Scan of ${environment.name}`,
    environment,
    role: role ?? undefined,
    work: { kind: "scan", job }
  })
  return yield* scanRows(principal).insert({
    ...view,
    runId,
    environment: environment.name,
    isScheduled: principal.kind === "system",
    startedBy: principal.name
  })
})
