import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"

/** Runs an effect for a caller who does not use Effect. It rejects with the error itself, not with a wrapper. */
export const runToPromise = async <A, E>(effect: Effect.Effect<A, E>, signal?: AbortSignal): Promise<A> => {
  const exit = await Effect.runPromiseExit(effect, { signal })
  if (Exit.isSuccess(exit)) return exit.value
  throw signal?.aborted ? signal.reason : Cause.squash(exit.cause)
}
