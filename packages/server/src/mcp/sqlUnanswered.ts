import type { Unanswered } from "@vera/mcp"
import * as Effect from "effect/Effect"
import { asRefusals } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, newId } from "../database/table.ts"

/** In the database, since a resent call may reach another process. */
export const sqlUnanswered = (scope: InWorkspace, resendSeconds: number) =>
  Effect.map(Sql, (sql): Unanswered => {
    const { workspaceId } = scope
    return {
      enter: (digest) =>
        Effect.suspend(() => {
          const madeId = newId()
          const isFresh = sql`it.created_at > now() - make_interval(secs => ${resendSeconds})`
          return sql<{ madeId: string }>`
            insert into idempotency_keys as it ${sql.insert({ workspaceId, key: `mcp ${digest}`, digest, madeId })}
            on conflict (workspace_id, key) do update set
              made_id = case when ${isFresh} then it.made_id else excluded.made_id end,
              created_at = case when ${isFresh} then it.created_at else excluded.created_at end
            returning made_id`.pipe(
            Effect.map(([row]) => ({ key: row?.madeId ?? madeId, isResent: row?.madeId !== madeId })),
            asRefusals
          )
        }),
      leave: (digest, key) =>
        Effect.ignore(sql`
          delete from idempotency_keys
          where ${inWorkspace(sql, scope, "idempotency_keys")} and key = ${`mcp ${digest}`} and made_id = ${key}`)
    }
  })
