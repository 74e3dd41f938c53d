import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { systemPrincipal } from "../access/Principal.ts"
import { atomically, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { orExplain } from "../operation/orExplain.ts"
import { projectRows } from "../project/projectRows.ts"
import { cancelRuns } from "../run/endRuns.ts"
import { nextFiring } from "../schedule/nextFiring.ts"
import { failScan } from "./failScan.ts"
import { radarRows, scanRows } from "./radarRows.ts"
import { startScan } from "./startScan.ts"

const fire = (due: InWorkspace & { readonly projectId: string }) =>
  atomically(function* () {
    const sql = yield* Sql
    const { projectId } = due
    const principal = systemPrincipal(due.workspaceId, "The radar's schedule")
    yield* projectRows(principal).lock(projectId)
    const radar = yield* radarRows(principal).find({ projectId }, sql`next_at <= now()`)
    if (!radar?.cron) return
    const after = new Date(Math.max(Date.now(), Date.parse(`${radar.nextAt}`)))
    const nextAt = Either.getOrNull(nextFiring({ ...radar, cron: radar.cron }, after))
    yield* radarRows(principal).update({ projectId }, { nextAt })

    // A scan that nobody came for is a failure, so that an agent which is gone does not pass for a quiet app.
    for (const scan of yield* scanRows(principal).all({ projectId, isScheduled: true, finishedAt: null })) {
      if (scan.status !== "queued") continue
      const problem = "No agent or worker took it before the next scan was due. Check that one is running."
      yield* cancelRuns(principal, { id: scan.runId }, problem)
      yield* failScan(principal, scan.id, problem)
    }
    yield* orExplain(startScan(principal, projectId), (problem) => {
      const aim = { environment: radar.environment ?? "", role: radar.role ?? "" }
      return Effect.flatMap(
        scanRows(principal).insert({ ...aim, projectId, isScheduled: true, startedBy: principal.name }),
        ({ id }) => failScan(principal, id, problem)
      )
    })
  })

/** Starts each scan that is due. Those missed in an outage make one. */
export const fireScans = Effect.flatMap(Sql, (sql) =>
  Effect.flatMap(
    sql<InWorkspace & { projectId: string }>`select workspace_id, project_id from radars where next_at <= now()`,
    (due) => Effect.forEach(due, fire, { discard: true })
  )
)
