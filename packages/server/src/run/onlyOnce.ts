import { hash } from "node:crypto"
import { canonical } from "@vera/core/plain"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, newId } from "../database/table.ts"

/**
 * Calls `make` with a new id and gives that id, unless the request repeats an earlier one with its idempotency key: it
 * then gives the earlier id. Call it in the transaction that makes the thing, so that a twin waits for the outcome.
 */
export const onlyOnce = Effect.fnUntraced(function* <E, R>(
  scope: InWorkspace,
  action: string,
  request: { readonly idempotencyKey?: string | undefined },
  make: (id: string) => Effect.Effect<unknown, E, R>
) {
  const [id, key] = [newId(), request.idempotencyKey]
  if (key === undefined) return yield* Effect.as(make(id), id)
  const sql = yield* Sql
  const digest = hash("sha256", canonical([action, request]), "base64url")
  const claimed = yield* sql`
    insert into idempotency_keys ${sql.insert({ workspaceId: scope.workspaceId, key, digest, madeId: id })}
    on conflict do nothing returning key`
  if (claimed.length > 0) return yield* Effect.as(make(id), id)
  const [earlier] = yield* sql<{ madeId: string }>`
    select made_id from idempotency_keys
    where ${inWorkspace(sql, scope, "idempotency_keys")} and key = ${key} and digest = ${digest}`
  return (
    earlier?.madeId ??
    (yield* refuse("conflict", "This idempotency key was used for a different request. Give each request its own."))
  )
})

export const forgetOldKeys = Effect.flatMap(
  Sql,
  (sql) => sql`delete from idempotency_keys where created_at < now() - interval '1 day'`
)
