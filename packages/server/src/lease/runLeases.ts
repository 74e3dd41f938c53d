import type { Content, Progress } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { artifactKey } from "../run/artifacts.ts"
import { Settings } from "../settings/Settings.ts"
import { type Executor, expiry, heldBy, leaseLost } from "./heldBy.ts"
import { takeBack } from "./takeBack.ts"

export const countQueued = Effect.fnUntraced(function* ({ runTarget, workspaceId }: Executor) {
  const sql = yield* Sql
  const [row] = yield* sql<{ count: number }>`
    select count(*) from runs where finished_at is null and status = 'queued' and run_target = ${runTarget}
      ${workspaceId ? sql`and workspace_id = ${workspaceId}` : sql``}`
  return row?.count ?? 0
})

/** A lease whose time is up can still be renewed or finished until it is taken back, since nobody else has the run. */
export const renewLease = Effect.fnUntraced(function* (executor: Executor, held: Held, progress?: Progress) {
  const [sql, { leaseSeconds }] = [yield* Sql, yield* Settings]
  const renewed = yield* sql`${planOnce}
    update runs set ${expiry(sql, leaseSeconds)}, has_begun = true,
      changes = changes + (${progress !== undefined} or not has_begun)::int
      ${progress ? sql`, progress = ${JSON.stringify(progress)}` : sql``}
    where ${heldBy(sql, executor, held)} and status = 'running' returning id`
  if (renewed.length === 0) return yield* leaseLost()
})

export const releaseLease = (executor: Executor, held: Held) =>
  Effect.flatMap(Sql, (sql) => takeBack(heldBy(sql, executor, held), "released")).pipe(
    Effect.filterOrFail((found) => found, leaseLost),
    Effect.asVoid
  )

export const storeArtifact = Effect.fnUntraced(function* (
  executor: Executor,
  { content, ...named }: Held & { readonly attempt: number; readonly name: string; readonly content: Content }
) {
  const sql = yield* Sql
  const [run] = yield* sql<{ workspaceId: string; projectId: string; leaseToken: string }>`
    select workspace_id, project_id, lease_token from runs where ${heldBy(sql, executor, named)} and status = 'running'`
  if (!run) return yield* leaseLost()
  yield* (yield* ArtifactStore).put(artifactKey(run, named), content)
})
