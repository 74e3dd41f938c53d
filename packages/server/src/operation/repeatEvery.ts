import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"

/** Runs a chore after each `interval` until the scope closes. A failure is logged, and the next turn comes as usual. */
export const repeatEvery = <A, E, R>(interval: Duration.DurationInput, name: string, chore: Effect.Effect<A, E, R>) =>
  chore.pipe(
    Effect.catchAllCause((cause) => Effect.logWarning(`${name} failed`, cause)),
    Effect.delay(interval),
    Effect.forever,
    Effect.interruptible,
    Effect.forkScoped
  )
