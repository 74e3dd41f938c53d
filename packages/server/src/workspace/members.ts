import { api, Member, type MemberRole, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { hasRole, lacksRole, type Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, table, type Values } from "../database/table.ts"
import { readWorkspace } from "./readWorkspace.ts"

const ofUser = (column: string) => `select ${column} from users where users.id = members.user_id`

export const memberRows = table("members", Member, {
  noun: "member",
  computed: { email: ofUser("email"), name: ofUser("name"), isDisabled: ofUser("is_disabled") }
})

export const putMember = (scope: InWorkspace, userId: string, role: MemberRole) =>
  memberRows(scope).put({ workspaceId: scope.workspaceId, userId }, { role })

/** Refuses to take a user's ownership away when no other owner could sign in. */
export const keepAnOwner = Effect.fnUntraced(function* (scope: InWorkspace, leavingUserId: string) {
  const { name } = yield* readWorkspace(scope, "lock")
  const owners = (yield* memberRows(scope).all({ role: "owner" })).filter(({ isDisabled }) => !isDisabled)
  if (owners.length === 1 && owners[0]?.userId === leavingUserId)
    return yield* refuse("last_owner", `"${name}" would be left without an owner. Make somebody else one first.`)
})

/** The checks before a member is given `role`, or with none is removed. */
const prepareChange = Effect.fnUntraced(function* (principal: Principal, key: Values, role?: MemberRole) {
  const sql = yield* Sql
  yield* readWorkspace(principal, "lock")
  const member = yield* memberRows(principal).get(key)
  if ((member.role === "owner" || role === "owner") && !hasRole(principal, "owner"))
    return yield* lacksRole("owner", "Making or unmaking an owner")
  if (role === "owner" || role === member.role) return member
  yield* keepAnOwner(principal, member.userId)
  // Their links would otherwise be a way back to the rights that they lose.
  yield* sql`delete from invitations where ${inWorkspace(sql, principal, "invitations")} and invited_by = ${member.id}`
  return member
})

export const members = implement(api.members, {
  *list(principal, paging) {
    return yield* memberRows(principal).page(paging)
  },
  *update(principal, { memberId, role }) {
    yield* prepareChange(principal, { id: memberId }, role)
    return yield* memberRows(principal).update(memberId, { role })
  },
  *remove(principal, { memberId }) {
    yield* prepareChange(principal, { id: memberId })
    yield* memberRows(principal).remove(memberId)
  },
  *leave(principal) {
    yield* memberRows(principal).remove((yield* prepareChange(principal, { userId: principal.userId })).id)
  }
})
