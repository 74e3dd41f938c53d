import { api, type InputOf, refuse, Token } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { newCredential } from "../access/credential.ts"
import { implement } from "../access/implement.ts"
import { hasRole, lacksRole, type Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { table } from "../database/table.ts"
import { memberRows } from "../workspace/members.ts"
import { readWorkspace } from "../workspace/readWorkspace.ts"

const tokenRows = table("tokens", Token, { noun: "token" })

export const mintToken = Effect.fnUntraced(function* (principal: Principal, input: InputOf<typeof api.tokens.create>) {
  const { value, hash } = newCredential(input.kind === "agent" ? "vera_agent_" : "vera_")
  const owner = input.kind === "personal" && {
    userId: principal.userId,
    memberId: (yield* memberRows(principal).get({ userId: principal.userId })).id
  }
  const token = yield* tokenRows(principal).insert({ ...input, ...owner, hash, hint: value.slice(-4) })
  return { ...token, token: value }
})

export const tokens = implement(api.tokens, {
  *whoami(principal) {
    return { ...principal, workspaceName: (yield* readWorkspace(principal)).name }
  },
  *list(principal, { kind, ...paging }) {
    const sql = yield* Sql
    const ownOrAgents = !hasRole(principal, "admin") && sql`user_id = ${principal.userId} or kind = 'agent'`
    return yield* tokenRows(principal).page(paging, [{ kind }, ownOrAgents])
  },
  *create(principal, input) {
    const { kind, expiresAt, role = hasRole(principal, "member") ? "member" : "viewer" } = input
    if (kind !== "personal" && !hasRole(principal, "admin"))
      return yield* lacksRole("admin", `Making this kind of token`)
    if (!hasRole(principal, role)) return yield* lacksRole(role, `Making a token for the role ${role}`)
    if (kind === "agent" && input.role) return yield* refuse("invalid_request", "role: an agent token has none.")
    if (expiresAt && Date.parse(expiresAt) <= Date.now())
      return yield* refuse("invalid_request", "expiresAt: must be in the future.")
    return yield* mintToken(principal, { ...input, role: kind === "agent" ? undefined : role })
  },
  *revoke(principal, { tokenId }) {
    const { userId } = yield* tokenRows(principal).get(tokenId)
    const isOwn = tokenId === principal.tokenId || (userId !== null && userId === principal.userId)
    if (!isOwn && !hasRole(principal, "admin")) return yield* lacksRole("admin", "Revoking another's token")
    yield* tokenRows(principal).updateAll({ revokedAt: new Date() }, { id: tokenId, revokedAt: null })
  }
})
