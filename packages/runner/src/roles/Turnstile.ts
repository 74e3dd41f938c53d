import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"

const everybody = 1_000_000

/** Lets many through together, or one alone. One who waits to be alone is not overtaken. */
export class Turnstile {
  private readonly queue = Effect.unsafeMakeSemaphore(1)
  private readonly room = Effect.unsafeMakeSemaphore(everybody)

  pass<A>(isAlone: boolean, signal: AbortSignal, work: (isAlone: boolean) => Promise<A>): Promise<A> {
    const places = isAlone ? everybody : 1
    const passing = Effect.uninterruptibleMask((restore) =>
      Effect.zipRight(
        restore(this.queue.withPermits(1)(this.room.take(places))),
        Effect.ensuring(
          Effect.promise(() => work(isAlone)),
          this.room.release(places)
        )
      )
    )
    return runToPromise(passing, signal)
  }
}
