import * as Schema from "effect/Schema"
import { Id, Instant, Name } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { Plan } from "../Plan.ts"
import { MemberRole, route } from "../Route.ts"
import { Email, OneTimeLink } from "./account.ts"

export const Workspace = Schema.Struct({
  id: Id,
  name: Schema.String,
  plan: Schema.NullOr(Plan).annotations({ description: "Null until one is picked, on a server that has plans" }),
  createdAt: Instant
}).annotations({ identifier: "Workspace" })
export type Workspace = typeof Workspace.Type

const governs = { needsSession: true, worksWithoutPlan: true } as const

export const workspaces = {
  create: route("POST /workspaces", "Create and own a workspace. Without self-serve plans, only a platform admin can", {
    access: "user",
    input: { name: Name },
    output: Workspace
  }),
  get: route("GET /workspace", "Read the workspace", { access: "viewer", worksWithoutPlan: true, output: Workspace }),
  update: route("PATCH /workspace", "Rename the workspace", {
    access: "admin",
    ...governs,
    input: { name: Name },
    output: Workspace
  }),
  plans: route("GET /plans", "List the server's plans. Without billing there are none", {
    access: "user",
    output: Schema.Struct({ items: Schema.Array(Plan) })
  }),
  pickPlan: route("PUT /workspace/plan", "Pick a self-serve plan", {
    access: "owner",
    ...governs,
    input: { plan: Name },
    output: Workspace
  }),
  remove: route("DELETE /workspace", "Delete the workspace and everything in it", {
    access: "owner",
    ...governs,
    // Its own log goes with it, so the entry is written to the platform's.
    isAudited: false,
    input: { confirmName: Name.annotations({ description: "The workspace's name" }) }
  })
}

export const Member = Schema.Struct({
  id: Id,
  userId: Id,
  email: Schema.String,
  name: Schema.String,
  role: MemberRole,
  isDisabled: Schema.Boolean,
  createdAt: Instant
}).annotations({ identifier: "Member" })
export type Member = typeof Member.Type

export const members = {
  list: route("GET /members", "List members, newest first", {
    access: "viewer",
    worksWithoutPlan: true,
    input: paging,
    output: Page(Member)
  }),
  update: route("PATCH /members/:memberId", "Change a member's role. Only an owner makes or unmakes an owner", {
    access: "admin",
    ...governs,
    input: { memberId: Id, role: MemberRole },
    output: Member
  }),
  remove: route("DELETE /members/:memberId", "Remove a member, whose personal tokens then stop working", {
    access: "admin",
    ...governs,
    input: { memberId: Id }
  }),
  leave: route("DELETE /membership", "Leave the workspace", { access: "viewer", ...governs })
}

export const Invitation = Schema.Struct({
  id: Id,
  email: Schema.String,
  role: MemberRole,
  expiresAt: Instant,
  createdAt: Instant
}).annotations({ identifier: "Invitation" })

export const invitations = {
  list: route("GET /invitations", "List open invitations, newest first", {
    access: "admin",
    input: paging,
    output: Page(Invitation)
  }),
  create: route("POST /invitations", "Make a link that invites one address for 7 days, in place of any earlier one", {
    access: "admin",
    needsSession: true,
    input: { email: Email, role: MemberRole },
    output: Schema.Struct({ ...Invitation.fields, ...OneTimeLink.fields }).annotations({ identifier: "NewInvitation" })
  }),
  revoke: route("DELETE /invitations/:invitationId", "Withdraw an invitation", {
    access: "admin",
    input: { invitationId: Id }
  })
}
