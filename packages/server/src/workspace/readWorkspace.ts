import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"

export interface WorkspaceRow {
  readonly id: string
  readonly name: string
  readonly plan: string | null
  readonly createdAt: string
}

/** With `lock`, others who lock it wait until the transaction ends. */
export const readWorkspace = Effect.fnUntraced(function* ({ workspaceId }: InWorkspace, lock?: "lock") {
  const sql = yield* Sql
  const [row] = yield* sql<WorkspaceRow>`
    select id, name, plan, created_at from workspaces where id = ${workspaceId} ${sql.literal(lock ? "for no key update" : "")}`
  return row ?? (yield* refuse("not_found", "There is no such workspace."))
})
