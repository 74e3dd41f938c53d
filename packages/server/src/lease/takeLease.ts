import type { SqlError } from "@effect/sql/SqlError"
import { Lease } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { queueOf } from "../run/runRows.ts"
import { lookUntil } from "../run/waitFor.ts"
import type { Services } from "../Services.ts"
import { exchangeTogether } from "./exchange.ts"
import type { Executor } from "./heldBy.ts"
import { releaseLease } from "./runLeases.ts"

const decodeLease = Schema.decodeUnknownSync(Lease)

/**
 * A run that is leased to an executor who has left meanwhile returns at once. It is decoded after the commit, so that
 * work which cannot be read uses up its deliveries and leaves the queue.
 */
export const visitQueue = (visit: Parameters<typeof exchangeTogether>[0]) =>
  Effect.uninterruptibleMask((restore) =>
    Effect.flatMap(exchangeTogether(visit), ({ lease, ...outcome }) =>
      Effect.onInterrupt(restore(Effect.sync(() => ({ ...outcome, lease: lease && decodeLease(lease) }))), () =>
        lease ? Effect.ignore(releaseLease(visit.executor, lease)) : Effect.void
      )
    )
  )

export const takeWaitingLease = (executor: Executor): Effect.Effect<Lease | undefined, SqlError, Services> =>
  Effect.flatMap(visitQueue({ executor, takes: true }), ({ lease, hadTicket }) =>
    hadTicket && !lease ? takeWaitingLease(executor) : Effect.succeed(lease)
  )

export const takeLease = (executor: Executor, waitMs: number) =>
  lookUntil(queueOf(executor), waitMs, takeWaitingLease(executor), (lease) => lease !== undefined)
