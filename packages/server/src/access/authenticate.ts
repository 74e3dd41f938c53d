import { Id, isAtLeast, type MemberRole, refuse, type TokenKind } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { batched } from "../database/batched.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { Entitlements } from "../plans/Entitlements.ts"
import { hashOf } from "./credential.ts"
import type { Principal, SignedInUser } from "./Principal.ts"

const planRequired = () =>
  refuse("plan_required", "This workspace has not picked a plan. Nothing is wrong with the token: an owner picks one.")

// One answer for three causes, so that nobody can probe which applies.
const rejected = () =>
  refuse(
    "token_rejected",
    "The token is unknown or revoked, or the workspace's plan includes no tokens. Check the plan before you make a new one."
  )

interface TokenRow {
  readonly id: string
  readonly hash: string
  readonly workspaceId: string
  readonly kind: TokenKind
  readonly name: string
  readonly role: MemberRole | null
  readonly userId: string | null
  readonly plan: string | null
  readonly isExpired: boolean | null
  readonly wasJustUsed: boolean | null
  readonly ownerEmail: string | null
  readonly ownerRole: MemberRole | null
}

const findToken = batched((hashes: ReadonlyArray<string>) =>
  Effect.flatMap(
    Sql,
    (sql) => sql<TokenRow>`${planOnce}
      select t.id, t.hash, t.workspace_id, t.kind, t.name, t.role, t.user_id, w.plan, t.expires_at <= now() as is_expired,
        t.last_used_at > now() - interval '20 seconds' as was_just_used, u.email as owner_email, m.role as owner_role
      from tokens t join workspaces w on w.id = t.workspace_id
      left join members m on m.id = t.member_id left join users u on u.id = m.user_id and not u.is_disabled
      where t.hash in ${sql.in([...new Set(hashes)])} and t.revoked_at is null`
  ).pipe(Effect.map((rows) => hashes.map((hash) => rows.find((row) => row.hash === hash))))
)

/** Who a bearer token is, on the HTTP API or on MCP. Nothing is cached: a revocation holds at once in every process. */
export const authenticateToken = Effect.fnUntraced(function* (token: string, surface: "api" | "mcp") {
  const [sql, row] = [yield* Sql, yield* findToken(hashOf(token))]
  if (!row) return yield* rejected()
  const plan = yield* (yield* Entitlements).planOf({ id: row.workspaceId, plan: row.plan })
  if (plan?.features.length === 0) return yield* rejected()
  if (row.isExpired) return yield* refuse("token_expired", "The token has expired. Make a new one.")
  if (row.kind === "personal" && row.ownerEmail === null)
    return yield* refuse("token_owner_lost", "The token's owner left the workspace or was disabled. Use another token.")
  if (!plan) return yield* planRequired()
  if (surface === "api" && !plan.features.includes("api-access"))
    return yield* refuse(
      "token_plan_inactive",
      `The token works for MCP tools, but the plan "${plan.name}" does not include the API that CI and the CLI use. Change the plan.`
    )
  if (!row.wasJustUsed) yield* sql`update tokens set last_used_at = now() where id = ${row.id}`
  const { workspaceId, kind, userId, role, ownerRole } = row
  const principal: Principal = {
    workspaceId,
    kind,
    role: role && ownerRole && isAtLeast(role, ownerRole) ? ownerRole : (role ?? "agent"),
    name: row.ownerEmail ?? row.name,
    userId,
    tokenId: row.id,
    surface
  }
  return principal
})

export const userOfSession = Effect.fnUntraced(function* (session: string) {
  const sql = yield* Sql
  const [user] = yield* sql<SignedInUser>`
    select u.id, u.email, u.is_platform_admin, s.hash as session_hash from sessions s join users u on u.id = s.user_id
    where s.hash = ${hashOf(session)} and s.expires_at > now() and not u.is_disabled`
  return user
})

/** A signed-in user as a member of one workspace, which need not be named if they have only one. */
export const enterWorkspace = Effect.fnUntraced(function* (
  user: SignedInUser,
  workspaceId: string | undefined,
  needsPlan: boolean
) {
  const sql = yield* Sql
  const notYours = refuse("not_found", "You are not a member of such a workspace.")
  if (workspaceId !== undefined && !Schema.is(Id)(workspaceId)) return yield* notYours
  const [member, another] = yield* sql<{ id: string; plan: string | null; role: MemberRole }>`
    select w.id, w.plan, m.role from members m join workspaces w on w.id = m.workspace_id
    where m.user_id = ${user.id} ${workspaceId ? sql`and w.id = ${workspaceId}` : sql``} limit 2`
  if (!member) return yield* notYours
  if (another)
    return yield* refuse("workspace_required", "You are in several workspaces. Name one with ?workspace=<id>.")
  if (needsPlan && !(yield* (yield* Entitlements).planOf(member))) return yield* planRequired()
  const principal: Principal = {
    workspaceId: member.id,
    kind: "session",
    role: member.role,
    name: user.email,
    userId: user.id,
    tokenId: null,
    surface: "dashboard"
  }
  return principal
})
