import * as Schema from "effect/Schema"
import { between, Id, Instant, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { OneTimeLink, User } from "./account.ts"
import { AuditEntry } from "./audit.ts"

export const WorkspaceOverview = Schema.Struct({
  id: Id,
  name: Schema.String,
  plan: Schema.NullOr(Schema.String),
  members: Schema.Int,
  projects: Schema.Int,
  createdAt: Instant
}).annotations({ identifier: "WorkspaceOverview" })

export const Overview = Schema.Struct({
  users: Schema.Int,
  workspaces: Schema.Int,
  projects: Schema.Int,
  greenWorkspaces: Schema.Int.annotations({ description: "Those in which a run has passed" }),
  medianFirstGreenMs: Schema.NullOr(Schema.Number).annotations({
    description: "From the creation of such a workspace to the end of its first run that passed"
  })
}).annotations({ identifier: "Overview" })
export type Overview = typeof Overview.Type

const tally = {
  actions: Schema.Int,
  unattributed: Schema.Int.annotations({ description: "The actions that carry no user" }),
  workspaces: Schema.Int,
  users: Schema.Int
}
const surface = Schema.Literal("mcp", "api", "cli")

export const Engagement = Schema.Struct({
  total: Schema.Struct(tally),
  bySurface: Schema.Array(Schema.Struct({ surface, ...tally })),
  byAction: Schema.Array(Schema.Struct({ surface, action: Schema.String, ...tally })).annotations({
    description: "The 200 most frequent"
  }),
  byDay: Schema.Array(Schema.Struct({ day: Schema.String, surface, ...tally })),
  omissions: Schema.Array(Schema.Struct({ figure: Schema.String, reason: Schema.String })).annotations({
    description: "What the counters cannot answer"
  })
}).annotations({ identifier: "Engagement" })
export type Engagement = typeof Engagement.Type

const access = "platform"

export const admin = {
  users: route("GET /admin/users", "List every account, newest first", {
    access,
    input: { search: Schema.optional(text(200).annotations({ description: "Part of an address" })), ...paging },
    output: Page(User)
  }),
  updateUser: route("PATCH /admin/users/:userId", "Disable or enable an account, or change who is a platform admin", {
    access,
    input: { userId: Id, ...optional({ isDisabled: Schema.Boolean, isPlatformAdmin: Schema.Boolean }) },
    output: User
  }),
  resetPassword: route("POST /admin/users/:userId/password-reset", "Make a link that sets a user's password", {
    access,
    input: { userId: Id },
    output: OneTimeLink
  }),
  workspaces: route("GET /admin/workspaces", "List every workspace, newest first", {
    access,
    input: paging,
    output: Page(WorkspaceOverview)
  }),
  setPlan: route("PUT /admin/workspaces/:workspaceId/plan", "Put a workspace on any plan, or on none", {
    access,
    input: { workspaceId: Id, plan: Schema.NullOr(Name) }
  }),
  addOwner: route("PUT /admin/workspaces/:workspaceId/owners/:userId", "Make a user an owner of a workspace", {
    access,
    input: { workspaceId: Id, userId: Id }
  }),
  overview: route("GET /admin/overview", "Count what the server holds, and measure time to first green from its runs", {
    access,
    output: Overview
  }),
  engagement: route("GET /admin/engagement", "Sum up the usage counters", {
    access,
    input: optional({ days: between(1, 366).annotations({ description: "By default, 30" }), workspaceId: Id }),
    output: Engagement
  }),
  audit: route("GET /admin/audit", "List sign-ins and the writes to accounts and the platform, newest first", {
    access,
    input: paging,
    output: Page(AuditEntry)
  })
}
