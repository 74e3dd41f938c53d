import * as Effect from "effect/Effect"
import { type ApiError, refuse } from "../api/ApiError.ts"
import type { Lease, Progress } from "../api/runs/Work.ts"
import type { Leases } from "./Leases.ts"
import { isPassing, persist, within } from "./persist.ts"

/** The executor gives up this early, so that it has stopped before the server hands the run to another. */
const safeShare = 0.8
/** A renewal is also how an executor learns that its run was cancelled. */
const longestBeatMs = 2000
const shortestBeatMs = 200

export interface LeaseKeeper {
  /** Renews the lease now, waiting for the server if it is away. */
  readonly confirm: Effect.Effect<void, ApiError>
  /** Renews the lease until it is lost or lapses, and then fails. */
  readonly hold: Effect.Effect<never, ApiError>
  /** The next renewal comes early and carries this. */
  readonly report: (progress: Progress) => void
}

export const keepLease = (leases: Leases["Type"], lease: Lease): LeaseKeeper => {
  const safeMs = lease.ttlMs * safeShare
  const beatMs = Math.min(longestBeatMs, lease.ttlMs / 5)
  const hasNews = Effect.unsafeMakeLatch()
  let renewedAt = performance.now()
  let unsent: Progress | undefined

  const renew = Effect.gen(function* () {
    const [sentAt, progress] = [performance.now(), unsent]
    yield* hasNews.close
    yield* within(leases.renew(lease, progress), safeMs / 2).pipe(
      // Progress is a courtesy, and no reason to lose the lease.
      Effect.catchIf(
        ({ code }) => code === "body_too_large",
        () => leases.renew(lease)
      )
    )
    renewedAt = Math.max(renewedAt, sentAt)
    if (unsent === progress) unsent = undefined
  })

  const restMs = Math.min(shortestBeatMs, beatMs)
  const beat = Effect.timeoutOption(hasNews.await, beatMs - restMs).pipe(
    Effect.zipRight(Effect.catchIf(renew, isPassing, () => Effect.void)),
    Effect.zipRight(Effect.sleep(restMs)),
    Effect.forever
  )

  const lapse: Effect.Effect<never, ApiError> = Effect.suspend(() => {
    const leftMs = renewedAt + safeMs - performance.now()
    return leftMs > 0
      ? Effect.delay(lapse, leftMs)
      : refuse("lease_lost", "The server could not be reached in time to renew the lease.")
  })

  return {
    confirm: persist(renew),
    hold: Effect.delay(Effect.raceFirst(beat, lapse), restMs),
    report: (progress) => {
      unsent = progress
      hasNews.unsafeOpen()
    }
  }
}
