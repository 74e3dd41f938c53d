import type { Fragment } from "@effect/sql/Statement"
import {
  type AuditEntry,
  api,
  defaultPageSize,
  type Overview,
  type Paging,
  refuse,
  type User,
  type WorkspaceOverview
} from "@vera/sdk/api"
import { head } from "effect/Array"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { passwordResetLink } from "../account/links.ts"
import { normalEmail, readAccount, readUser, userColumns } from "../account/users.ts"
import { actorOf, writeAudit } from "../audit/writeAudit.ts"
import { Sql } from "../database/Database.ts"
import { Listener } from "../http/Listener.ts"
import { Entitlements } from "../plans/Entitlements.ts"
import { readEngagement } from "../usage/readEngagement.ts"
import { keepAnOwner, putMember } from "../workspace/members.ts"
import { readWorkspace } from "../workspace/readWorkspace.ts"
import { setPlan } from "../workspace/workspaces.ts"

/** Pages over rows that belong to no one workspace. */
const newestFirst = <Row extends { readonly id: string }>(
  sql: Sql,
  rows: Fragment,
  { limit = defaultPageSize, cursor }: Paging
) =>
  Effect.map(
    sql<Row>`select * from (${rows}) as it ${cursor ? sql`where id < ${cursor}` : sql``} order by id desc limit ${limit + 1}`,
    (found) => ({ items: found.slice(0, limit), nextCursor: (found.length > limit && found[limit - 1]?.id) || null })
  )

// What changes a workspace is written to its own audit log as well, where its admins see it.
export const admin = implement(api.admin, {
  *users(_, { search = "", ...paging }) {
    const sql = yield* Sql
    const users = sql`select ${sql.literal(userColumns)} from users where strpos(email, ${normalEmail(search)}) > 0`
    return yield* newestFirst<User>(sql, users, paging)
  },
  *updateUser(caller, { userId, ...changes }) {
    const sql = yield* Sql
    const admins = yield* sql<{ id: string }>`
      select id from users where is_platform_admin and not is_disabled order by id for no key update`
    const { user, workspaces } = yield* readAccount(userId)
    const { isDisabled = user.isDisabled, isPlatformAdmin = user.isPlatformAdmin } = changes
    if ((isDisabled || !isPlatformAdmin) && admins.every(({ id }) => id === userId))
      return yield* refuse("last_owner", "The server would be left without a platform admin. Make another first.")
    for (const { id: workspaceId } of isDisabled === user.isDisabled ? [] : workspaces) {
      if (isDisabled) yield* keepAnOwner({ workspaceId }, userId)
      yield* writeAudit(actorOf(caller.user, workspaceId), "admin.updateUser", { userId, isDisabled })
    }
    yield* sql`update users set ${sql.update({ isDisabled, isPlatformAdmin })} where id = ${userId}`
    if (isDisabled) yield* sql`delete from sessions where user_id = ${userId}`
    return { ...user, isDisabled, isPlatformAdmin }
  },
  *resetPassword(_, { userId }) {
    return yield* passwordResetLink((yield* Listener).publicUrl, (yield* readUser("id", userId)).id)
  },
  *workspaces(_, paging) {
    const sql = yield* Sql
    const workspaces = sql`
      select w.id, w.name, w.plan, w.created_at,
        (select count(*) from members where workspace_id = w.id) as members,
        (select count(*) from projects where workspace_id = w.id) as projects
      from workspaces w`
    return yield* newestFirst<typeof WorkspaceOverview.Type>(sql, workspaces, paging)
  },
  *setPlan({ user }, input) {
    yield* readWorkspace(input)
    yield* setPlan(input, input.plan, (yield* Entitlements).plans)
    yield* writeAudit(actorOf(user, input.workspaceId), "admin.setPlan", { plan: input.plan })
  },
  *addOwner({ user }, input) {
    yield* readWorkspace(input)
    const { id, email } = yield* putMember(input, (yield* readUser("id", input.userId)).id, "owner")
    yield* writeAudit(actorOf(user, input.workspaceId), "admin.addOwner", { id, email })
  },
  *overview() {
    const overviews = yield* (yield* Sql)<Overview>`
      with greens as (
        select min(first.finished_at) - w.created_at as wait
        from workspaces w join projects p on p.workspace_id = w.id,
          lateral (select finished_at from runs where project_id = p.id and status = 'passed'
            and source not in ('inspection', 'scan', 'repair') order by id limit 1) first
        group by w.id)
      select (select count(*) from users) as users, (select count(*) from workspaces) as workspaces,
        (select count(*) from projects) as projects, count(*) as green_workspaces,
        percentile_cont(0.5) within group (order by extract(epoch from wait) * 1000) as median_first_green_ms
      from greens`
    return yield* Effect.orDie(head(overviews))
  },
  *engagement(_, { days = 30, workspaceId }) {
    return yield* readEngagement(days, workspaceId)
  },
  *audit(_, paging) {
    const sql = yield* Sql
    return yield* newestFirst<AuditEntry>(sql, sql`select * from audit_entries where workspace_id is null`, paging)
  }
})
