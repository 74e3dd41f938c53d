import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { type ApiError, refuse } from "../api/ApiError.ts"

/** The server or its database is away, so the same call may work later. */
export const isPassing = (error: ApiError): boolean => error.status >= 500 || error.status === 429

const firstWaitMs = 50
const backOff = Schedule.exponential(2 * firstWaitMs).pipe(
  Schedule.union(Schedule.spaced("2 seconds")),
  Schedule.jittered
)

/** Repeats a call while the server is away. A fault that will not pass ends it at once. Only a failure pays for a schedule. */
export const persist = <A, R>(call: Effect.Effect<A, ApiError, R>, forMs = Number.POSITIVE_INFINITY) =>
  Effect.catchIf(call, isPassing, () =>
    Effect.delay(Effect.retry(call, { while: isPassing, schedule: Schedule.upTo(backOff, forMs) }), firstWaitMs)
  )

/** A connection that died without a word would otherwise hold a call for good. */
export const within = <A>(call: Effect.Effect<A, ApiError>, timeoutMs: number): Effect.Effect<A, ApiError> =>
  Effect.timeoutFail(Effect.interruptible(call), {
    duration: timeoutMs,
    onTimeout: () => refuse("server_unreachable", `The server did not answer within ${Math.round(timeoutMs)} ms.`)
  })
