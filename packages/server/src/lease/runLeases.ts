import type { Content, Progress, WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { learnFromRun } from "../repair/learnFromRun.ts"
import { advanceStages } from "../run/advanceStages.ts"
import { artifactKey } from "../run/artifacts.ts"
import { runStates } from "../run/runRows.ts"
import { Settings } from "../settings/Settings.ts"
import { type Executor, heldBy, leaseLost } from "./heldBy.ts"
import { takeBack } from "./takeBack.ts"
import { writeResult, writeResults } from "./writeResults.ts"

/** By the database's clock, which every process shares. */
export const expiry = (sql: Sql, seconds: number) => sql`lease_expires_at = now() + ${seconds} * interval '1 second'`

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

export const finishLease = Effect.fnUntraced(function* (executor: Executor, held: Held, result: WorkResult) {
  const sql = yield* Sql
  // Touched elements are kept for a test's last pass alone, and no reader of a run wants them.
  const arrival = { executor, held, result: "touches" in result ? { ...result, touches: undefined } : result }
  yield* learnFromRun(heldBy(sql, executor, held), result)
  // One result that cannot be written fails its batch, so each is then tried alone.
  if (yield* Effect.orElseSucceed(writeResult(arrival), () => false)) return
  // A stage ends together with what follows from it.
  const ended = yield* sql.withTransaction(
    Effect.tap(
      writeResults(sql, [arrival], "with stages"),
      ([run]) => run && Effect.flatMap(runStates(run).get(held.runId), advanceStages)
    )
  )
  if (ended.length > 0) return
  // The answer to an earlier call may have been lost.
  const earlier = yield* sql`select 1 from runs where ${heldBy(sql, executor, held)} and result is not null`
  if (earlier.length === 0) return yield* leaseLost()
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
