import { randomUUID } from "node:crypto"
import { type Content, Lease, type Progress, type WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"
import { Sql } from "../database/Database.ts"
import { Tickets } from "../queue/Tickets.ts"
import { learnFromRun } from "../repair/learnFromRun.ts"
import { advanceStages } from "../run/advanceStages.ts"
import { artifactKey } from "../run/artifacts.ts"
import { queueOf, runStates } from "../run/runRows.ts"
import { lookUntil } from "../run/waitFor.ts"
import { Settings } from "../settings/Settings.ts"
import { FinishLine, writeResults } from "./FinishLine.ts"
import { type Executor, heldBy, leaseLost } from "./heldBy.ts"
import { takeBack } from "./takeBack.ts"

const decodeLease = Schema.decodeUnknownSync(Lease)

/** By the database's clock, which every process shares. */
const expiry = (sql: Sql, seconds: number) => sql`lease_expires_at = now() + ${seconds} * interval '1 second'`

/** Those who wait hear of it from the first renewal: transactions that notify commit one at a time. */
const claim = Effect.fnUntraced(function* (executor: Executor) {
  const [sql, tickets, { leaseSeconds }] = [yield* Sql, yield* Tickets, yield* Settings]
  while (true) {
    const id = yield* tickets.take(queueOf(executor))
    if (!id) return undefined
    const delivery = { executor: executor.name, startedAt: new Date().toISOString(), outcome: "running" }
    const [run] = yield* sql`
      update runs set status = 'running', lease_token = ${randomUUID()}, lease_holder = ${executor.id},
        ${expiry(sql, leaseSeconds)}, deliveries = deliveries || ${JSON.stringify([delivery])}::jsonb,
        started_at = now()
      where id = ${id} and status = 'queued'
      returning id as run_id, lease_token as token, workspace_id, environment_id, name, role, work, is_once_only`
    // A ticket can outlive its run's wait, as when a project is deleted.
    if (run) return { ...run, ttlMs: leaseSeconds * 1000 }
  }
})

/** Decoded after the commit, so that work which cannot be read uses up its deliveries and leaves the queue. */
export const takeLease = (executor: Executor, waitMs: number) =>
  Effect.flatMap(Sql, (sql) =>
    lookUntil(queueOf(executor), waitMs, sql.withTransaction(claim(executor)), (lease) => lease !== undefined)
  ).pipe(Effect.map((lease) => lease && decodeLease(lease)))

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
  const renewed = yield* sql`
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
  if (yield* (yield* FinishLine)(arrival)) return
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
