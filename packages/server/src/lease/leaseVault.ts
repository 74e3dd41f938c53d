import type { Role } from "@vera/core/steps"
import { Work } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sql } from "../database/Database.ts"
import { openVault } from "../vault/openVault.ts"
import { roleRows } from "../vault/vaultRows.ts"
import { type Executor, heldBy, leaseLost } from "./heldBy.ts"

const decodeWork = Schema.decodeUnknownSync(Work)

/** The vault of a run that is running under this lease, which has not lapsed. */
const open = Effect.fnUntraced(function* (executor: Executor, held: Held) {
  const sql = yield* Sql
  const [run] = yield* sql<{ workspaceId: string; environmentId: string; role: string | null; work: unknown }>`
    select workspace_id, environment_id, role, work from runs
    where ${heldBy(sql, executor, held)} and status = 'running' and lease_expires_at > now()`
  if (!run) return yield* leaseLost()
  const { environment: settings } = decodeWork(run.work).job
  const vault = yield* openVault(run, run.environmentId, { runTarget: executor.runTarget, settings })
  return { ...run, settings, vault }
})

/** A test that uses no secret still runs where the environment's may not go, as against a preview. */
export const releaseSecrets = Effect.fnUntraced(function* (executor: Executor, held: Held) {
  const { vault, settings, role, work } = yield* open(executor, held)
  return yield* Effect.catchIf(
    vault.secrets(settings.secrets ?? []),
    ({ code }) => code === "secret_refused" && role === null && !/\{\{\s*(secret|totp)\./.test(JSON.stringify(work)),
    () => Effect.succeed({})
  )
})

export const releaseRole = (executor: Executor, held: Held) =>
  Effect.flatMap(open(executor, held), ({ vault, role }) => (role ? vault.role(role) : Effect.succeed(undefined)))

/** An executor renews a role's session. It neither makes a role nor changes the steps or origin that it has. */
export const refreshRole = Effect.fnUntraced(
  function* (executor: Executor, held: Held, fresh: Role, replacesMs: number) {
    const run = yield* open(executor, held)
    const { environmentId, role: name, vault } = run
    if (name !== fresh.name) return
    yield* roleRows(run).updateAll({ updatedAt: new Date() }, { environmentId, name })
    const stored = yield* vault.role(name)
    if (stored?.capturedAtMs !== replacesMs) return
    // A login of HTTP steps yields its own `verify`, without which every executor would log in again.
    const { login, verify = fresh.verify, origin = fresh.origin } = stored
    yield* vault.saveRole({ ...fresh, login, verify, origin })
  },
  (effect) => Effect.flatMap(Sql, (sql) => sql.withTransaction(effect))
)

/** A lock lasts no longer than its lease's last renewal does, so an executor that dies holds nobody up for long. */
export const lockRole = Effect.fnUntraced(
  function* (executor: Executor, held: Held) {
    const sql = yield* Sql
    const { workspaceId, environmentId, role } = yield* open(executor, held)
    if (!role) return true
    const lock = { workspaceId, environmentId, role, runId: held.runId, leaseToken: held.token }
    // Read with the lock's row held, so that a holder who came a moment ago is seen.
    yield* sql`insert into role_locks ${sql.insert(lock)} on conflict (environment_id, role) do update set role = ${role}`
    const taken = yield* sql`
    update role_locks as l set ${sql.update(lock)} where environment_id = ${environmentId} and role = ${role}
      and (lease_token = ${held.token} or not exists (
        select 1 from runs where id = l.run_id and lease_token = l.lease_token and lease_expires_at > now()))
    returning role`
    return taken.length > 0
  },
  (effect) => Effect.flatMap(Sql, (sql) => sql.withTransaction(effect))
)

export const unlockRole = (executor: Executor, held: Held) =>
  Effect.flatMap(
    Sql,
    (sql) => sql`
      delete from role_locks where (environment_id, role, lease_token) in (
        select environment_id, role, lease_token from runs where ${heldBy(sql, executor, held)})`
  )
