import { printable } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { announce } from "../notification/outbox.ts"
import { projectRows } from "../project/projectRows.ts"
import { radarPath, scanRows } from "./radarRows.ts"

/** Ends a scan and leaves the baseline alone. Of the scheduled scans that fail in a row, the first is told of. */
export const failScan = Effect.fnUntraced(function* ({ workspaceId }: InWorkspace, scanId: string, why: string) {
  const sql = yield* Sql
  const [scans, problem] = [scanRows({ workspaceId }), printable(why, 1000)]
  const { projectId, environment } = yield* scans.update(scanId, { outcome: "failed", problem, finishedAt: new Date() })
  const { items } = yield* scans.page({ limit: 2 }, [{ projectId, isScheduled: true }, sql`id <= ${scanId}`])
  if (items[0]?.id !== scanId || items[1]?.status === "failed") return
  const project = yield* projectRows({ workspaceId }).get(projectId)
  yield* announce({ workspaceId, projectId }, "scan_failed", {
    type: "scan.failed",
    title: `${project.name}: the radar's scan failed`,
    sections: [{ lines: [problem, "The baseline is kept."], links: [{ label: "Radar", path: radarPath(projectId) }] }],
    data: { projectId, scanId, environment, problem }
  })
})
