import { systemPrincipal } from "../access/Principal.ts"
import { writeAudit } from "../audit/writeAudit.ts"
import { atomically, Sql } from "../database/Database.ts"
import { projectRows } from "../project/projectRows.ts"
import { mintToken } from "../token/tokens.ts"
import { putMember } from "./members.ts"
import { addWorkspace } from "./workspaces.ts"

export interface Bootstrapped {
  readonly workspaceId: string
  readonly projectId: string
  /** A workspace token with the role admin. */
  readonly token: string
  readonly agentToken: string
}

/**
 * A workspace, a project and tokens, without a browser. By default it uses the oldest of each, and makes what is
 * missing, so a second call gives new tokens for the same project.
 */
export const bootstrap = (names: { workspace?: string | undefined; project?: string | undefined } = {}) =>
  atomically(function* () {
    const sql = yield* Sql
    yield* sql`select pg_advisory_xact_lock(hashtext('vera bootstrap'))`
    const [known] = yield* sql<{ workspaceId: string }>`
      select id as workspace_id from workspaces ${names.workspace ? sql`where name = ${names.workspace}` : sql``} order by id limit 1`
    const { workspaceId } = known ?? (yield* addWorkspace(names.workspace ?? "Default"))
    const operator = systemPrincipal(workspaceId, "vera-server bootstrap")
    // Before there is any user, the first owner takes the workspace over.
    const [admin] = yield* sql<{
      id: string
    }>`select id from users where is_platform_admin and not is_disabled order by id`
    if (!known && admin) yield* putMember(operator, admin.id, "owner")
    const { id: projectId } =
      (yield* projectRows(operator).all({ name: names.project }))[0] ??
      (yield* projectRows(operator).insert({ name: names.project ?? "Default" }))
    const api = yield* mintToken(operator, { kind: "workspace", name: "bootstrap", role: "admin" })
    const agent = yield* mintToken(operator, { kind: "agent", name: "bootstrap" })
    yield* writeAudit(operator, "server.bootstrap", { projectId, tokenId: api.id, agentTokenId: agent.id })
    return { workspaceId, projectId, token: api.token, agentToken: agent.token } satisfies Bootstrapped
  })
