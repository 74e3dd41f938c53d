import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import type { ApiError } from "../api/ApiError.ts"
import type { Lease } from "../api/runs/Work.ts"
import { type Ending, executeLease, type Perform } from "./executeLease.ts"
import { Leases } from "./Leases.ts"
import { leasedVaults } from "./leasedVaults.ts"
import { persist, within } from "./persist.ts"

export interface WorkerOptions {
  readonly perform: Perform
  /** How many runs it executes at once. By default, one. */
  readonly concurrency?: number | undefined
  /** How long each poll waits for work. By default, 25 seconds. */
  readonly pollMs?: number | undefined
  /** It ends after this many polls in a row that found nothing while nothing ran. By default, never. */
  readonly idleExits?: number | undefined
  /** It takes no run after this long. Those in hand finish. */
  readonly timeoutMs?: number | undefined
  /** It takes no run once this completes. Those in hand finish. */
  readonly until?: Effect.Effect<unknown> | undefined
  /** How long the server may be away before the worker fails. By default, for ever. */
  readonly patienceMs?: number | undefined
  /** Called once for each lease, even when the worker is interrupted. */
  readonly onEnding?: ((ending: Ending) => void) | undefined
  /** Called for each poll that failed. */
  readonly onTrouble?: ((error: ApiError) => void) | undefined
}

export type WorkerExit = "idle" | "timeout" | "stopped"

const slackMs = 15_000

/**
 * The loop of the server's workers and of agents: it takes runs and executes them. It fails when its token is refused,
 * and interrupting it returns the runs in hand to the queue.
 */
export const runWorker = (options: WorkerOptions): Effect.Effect<WorkerExit, ApiError, Leases> =>
  Effect.gen(function* () {
    const {
      perform,
      concurrency = 1,
      pollMs = 25_000,
      idleExits = Number.POSITIVE_INFINITY,
      onEnding = () => {}
    } = options
    const leases = yield* Leases
    const slots = yield* Effect.makeSemaphore(concurrency)
    const running = yield* FiberSet.make<void>()
    let inHand = 0
    let idlePolls = 0
    let isTaking = true

    const endsAt = performance.now() + (options.timeoutMs || Number.POSITIVE_INFINITY)
    const leftMs = () => Math.max(0, Math.ceil(endsAt - performance.now()))

    const takesNext = () => isTaking && leftMs() > 0
    const executor = { leases, vaultFor: yield* leasedVaults(leases), perform, onEnding, takesNext }
    const execute = (lease: Lease): Effect.Effect<void> =>
      Effect.flatMap(executeLease(lease, executor), (next) => (next ? execute(next) : Effect.void))

    // The timeout shortens a poll and never cuts one off, since its answer may be a lease.
    const poll = Effect.suspend(() =>
      leftMs() > 0 ? within(leases.take(Math.min(pollMs, leftMs())), pollMs + slackMs) : Effect.succeed(undefined)
    ).pipe(Effect.tapError((error) => Effect.sync(() => options.onTrouble?.(error))))

    const freeSlot = Effect.suspend(() => {
      inHand--
      return slots.release(1)
    })

    const turn = Effect.gen(function* () {
      yield* Effect.interruptible(slots.take(1))
      // A run in hand may queue another as it ends, as the stages of a chain do.
      const wasIdle = inHand === 0
      const lease = yield* Effect.interruptible(persist(poll, options.patienceMs))
      idlePolls = lease || !wasIdle ? 0 : idlePolls + 1
      if (!lease) return void (yield* slots.release(1))
      inHand++
      const execution = Effect.ensuring(execute(lease), freeSlot)
      yield* FiberSet.add(running, yield* Effect.forkDaemon(execution))
    }).pipe(Effect.uninterruptible)

    const exit = yield* Effect.raceFirst(
      Effect.repeat(turn, { until: () => leftMs() === 0 || idlePolls >= idleExits }).pipe(
        Effect.map((): WorkerExit => (leftMs() === 0 ? "timeout" : "idle"))
      ),
      Effect.as(options.until ?? Effect.never, "stopped" as const)
    )
    isTaking = false
    yield* FiberSet.awaitEmpty(running)
    return exit
  }).pipe(Effect.scoped)
