import { Id, type Route } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Principal, Visitor } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"

/** Without a workspace, the entry is about an account or the platform. */
export type Actor = Omit<Principal, "workspaceId" | "role"> & { readonly workspaceId: string | null }

export const actorOf = (user: { id: string; email: string }, workspaceId: string | null = null): Actor => ({
  workspaceId,
  kind: "session",
  name: user.email,
  userId: user.id,
  tokenId: null,
  surface: "dashboard"
})

/** `details` must hold no secret. The log can be searched by each id among its values. */
export const writeAudit = (actor: Actor, action: string, details: Readonly<Record<string, unknown>> = {}) =>
  Effect.flatMap(Sql, (sql) => {
    const { workspaceId, kind: actorKind, name: actorName, userId, tokenId, surface } = actor
    const subjects = JSON.stringify(Object.values(details).filter(Schema.is(Id)))
    const entry = { id: newId(), workspaceId, action, actorKind, actorName, userId, tokenId, surface, subjects }
    return Effect.asVoid(sql`insert into audit_entries ${sql.insert({ ...entry, details: JSON.stringify(details) })}`)
  })

/** The only fields whose values are logged. Of the others, only that they were given. */
const isTelling = ([key, value]: [string, unknown]) =>
  typeof value === "boolean" ||
  (/^(id|\w+Id|name|email|role|kind|status|plan|branch|revision|runTarget)$/.test(key) &&
    (typeof value === "string" || typeof value === "number"))

export const auditCall = (route: Route, caller: Principal | Visitor, input: unknown, output: unknown) => {
  const actor = "workspaceId" in caller ? caller : caller.user && actorOf(caller.user)
  if (!actor) return Effect.void
  const given = Object.entries(Object(input)).filter(([, value]) => value !== undefined)
  return writeAudit(actor, route.name, {
    ...Object.fromEntries([...Object.entries(Object(output)), ...given].filter(isTelling)),
    fields: given.map(([key]) => key)
  })
}
