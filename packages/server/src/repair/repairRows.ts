import { hash } from "node:crypto"
import { canonical, needsPerson, type ProposalStatus } from "@vera/core/repair"
import type { StepTest } from "@vera/core/steps"
import { Id, SavedRepair } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, table, type Where } from "../database/table.ts"
import { Listener } from "../http/Listener.ts"

const Row = Schema.Struct({
  ...SavedRepair.omit("url", "needsPerson").fields,
  environmentId: Id,
  basis: Schema.String
})
export type RepairRow = typeof Row.Type

export const repairRows = table("repairs", Row, {
  noun: "repair",
  computed: { environment: "select name from environments e where e.id = environment_id" }
})

export const gardens = table("projects", Schema.Struct({ isAutoRepairOn: Schema.Boolean }), { noun: "project" })

export const basisOf = (test: StepTest) => hash("sha256", canonical(test))

export const repairsPath = (projectId: string) => `/p/${projectId}/repairs`

export const repairPresenter = ({ workspaceId }: InWorkspace) =>
  Effect.map(
    Listener,
    ({ publicUrl }) =>
      ({ environmentId: _, basis: __, ...row }: RepairRow): SavedRepair => ({
        ...row,
        url: `${publicUrl}/w/${workspaceId}${repairsPath(row.projectId)}/${row.id}`,
        needsPerson: needsPerson(row.changes)
      })
  )

/** Gives these repairs a status, and their audits a line. */
export const moveRepairs = Effect.fnUntraced(function* (
  scope: InWorkspace,
  status: ProposalStatus,
  by: string,
  ...where: Where
) {
  const sql = yield* Sql
  const ids = (yield* repairRows(scope).updateAll({ status }, ...where)).map(({ id }) => id)
  const entry = JSON.stringify([{ status, by, atMs: Date.now() }])
  if (ids.length > 0) yield* sql`update repairs set audit = audit || ${entry}::jsonb where ${sql.in("id", ids)}`
})
