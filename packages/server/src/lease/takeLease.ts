import { Lease } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { batched } from "../database/batched.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { Tickets } from "../queue/Tickets.ts"
import { queueOf } from "../run/runRows.ts"
import { lookUntil } from "../run/waitFor.ts"
import { Settings } from "../settings/Settings.ts"
import type { Executor } from "./heldBy.ts"
import { expiry, releaseLease } from "./runLeases.ts"

const decodeLease = Schema.decodeUnknownSync(Lease)

/** Those who wait hear of it from the first renewal: transactions that notify commit one at a time. */
const claim = batched(
  Effect.fnUntraced(function* (wanting: NonEmptyReadonlyArray<Executor>) {
    const [sql, tickets, { leaseSeconds }, [executor]] = [yield* Sql, yield* Tickets, yield* Settings, wanting]
    const delivery = { executor: executor.name, startedAt: new Date().toISOString(), outcome: "running" }
    const claimed: Array<Held & { readonly ttlMs: number }> = []
    while (true) {
      const wanted = wanting.length - claimed.length
      const rows = yield* sql<Held>`${planOnce}
        with ticket as (${tickets.take(queueOf(executor), wanted)}),
        run as (
          update runs set status = 'running', lease_token = gen_random_uuid(), lease_holder = ${executor.id},
            ${expiry(sql, leaseSeconds)}, deliveries = deliveries || ${JSON.stringify([delivery])}::jsonb,
            started_at = now()
          from ticket where runs.id = ticket.id and status = 'queued'
          returning runs.id as run_id, lease_token as token, workspace_id, environment_id, name, role, work, is_once_only)
        select run.* from ticket left join run on run_id = ticket.id`
      // A ticket can outlive its run's wait, as when a project is deleted.
      for (const run of rows) if (run.runId) claimed.push({ ...run, ttlMs: leaseSeconds * 1000 })
      if (rows.length < wanted || claimed.length === wanting.length) return claimed
    }
  }),
  ({ id, name }) => `${id} ${name}`
)

/**
 * A run that is claimed for an executor who has left meanwhile returns at once. It is decoded after the commit, so that
 * work which cannot be read uses up its deliveries and leaves the queue.
 */
const takeWaitingLease = (executor: Executor) =>
  Effect.uninterruptibleMask((restore) =>
    Effect.flatMap(claim(executor), (run) =>
      Effect.onInterrupt(restore(Effect.sync(() => run && decodeLease(run))), () =>
        run ? Effect.ignore(releaseLease(executor, run)) : Effect.void
      )
    )
  )

export const takeLease = (executor: Executor, waitMs: number) =>
  lookUntil(queueOf(executor), waitMs, takeWaitingLease(executor), (lease) => lease !== undefined)

/** For an executor whose result has just been written, which no fault here may put in doubt. */
export const takeNextLease = (executor: Executor) =>
  Effect.catchAllCause(takeWaitingLease(executor), (cause) =>
    Effect.as(Effect.logWarning("the next run could not be handed out", cause), undefined)
  )
