import { api, Invitation, type MemberRole, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { hashOf } from "../access/credential.ts"
import { implement } from "../access/implement.ts"
import { hasRole, lacksRole } from "../access/Principal.ts"
import { linkInvalid, newLink } from "../account/links.ts"
import { findUser, normalEmail } from "../account/users.ts"
import { actorOf, writeAudit } from "../audit/writeAudit.ts"
import { Sql } from "../database/Database.ts"
import { table } from "../database/table.ts"
import { Listener } from "../http/Listener.ts"
import { checkLimit } from "../plans/checkLimit.ts"
import { memberRows } from "./members.ts"

const invitationRows = table("invitations", Invitation, { noun: "invitation" })

export const findInvitation = Effect.fnUntraced(function* (link: string) {
  const sql = yield* Sql
  const [found] = yield* sql<{
    id: string
    workspaceId: string
    workspaceName: string
    email: string
    role: MemberRole
  }>`
    select i.id, i.workspace_id, w.name as workspace_name, i.email, i.role
    from invitations i join workspaces w on w.id = i.workspace_id
    where i.hash = ${hashOf(link)} and i.expires_at > now()
      and not exists (select from members m join users u on u.id = m.user_id where m.id = i.invited_by and u.is_disabled)`
  return found ?? (yield* linkInvalid("Ask for a new invitation."))
})

/** Spends the link. Call it in a transaction. */
export const joinByInvitation = Effect.fnUntraced(function* (link: string, user: { id: string; email: string }) {
  const invitation = yield* findInvitation(link)
  const { role, workspaceId } = invitation
  yield* checkLimit(invitation, "members", memberRows(invitation).count())
  yield* invitationRows(invitation).remove({ hash: hashOf(link) })
  const { id } = yield* memberRows(invitation).insert({ userId: user.id, role })
  yield* writeAudit(actorOf(user, workspaceId), "account.acceptInvitation", { id, invitationId: invitation.id, role })
})

export const invitations = implement(api.invitations, {
  *list(principal, paging) {
    const sql = yield* Sql
    return yield* invitationRows(principal).page(paging, [sql`expires_at > now()`])
  },
  *create(principal, input) {
    const [email, role, members] = [normalEmail(input.email), input.role, memberRows(principal)]
    if (!hasRole(principal, role)) return yield* lacksRole(role, "Inviting an owner")
    const user = yield* findUser("email", email)
    if (user && (yield* members.find({ userId: user.id })))
      return yield* refuse("conflict", `${email} is a member already. Change their role instead.`)
    yield* checkLimit(principal, "members", members.count())
    const { url, ...link } = newLink((yield* Listener).publicUrl, "invitation", 7)
    const invitedBy = (yield* members.find({ userId: principal.userId }))?.id ?? null
    const key = { workspaceId: principal.workspaceId, email }
    return { ...(yield* invitationRows(principal).put(key, { ...link, role, invitedBy })), url }
  },
  *revoke(principal, { invitationId }) {
    yield* invitationRows(principal).remove(invitationId)
  }
})
