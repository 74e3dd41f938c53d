import { runToPromise, type VeraError } from "@vera/core"
import type { WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { InProcessVera, Vera } from "./Vera.ts"
import type { WatchOptions } from "./watch/watchSaves.ts"

/** The use cases of `Vera` for callers who do not use Effect. They reject with a `VeraError`, and stop on `signal`. */
export const createVera = (options: WorkspaceOptions & { readonly signal?: AbortSignal } = {}) => {
  const vera = Effect.runSync(Effect.provide(Vera, InProcessVera(options)))
  const promised =
    <Args extends Array<unknown>, A>(useCase: (...args: Args) => Effect.Effect<A, VeraError>) =>
    (...args: Args) =>
      runToPromise(useCase(...args), options.signal)
  const aborted = Effect.async<void>((resume, signal) => {
    if (options.signal?.aborted) resume(Effect.void)
    options.signal?.addEventListener("abort", () => resume(Effect.void), { signal })
  })
  return {
    test: promised(vera.test),
    check: promised(vera.check),
    affected: promised(vera.affected),
    verify: promised(vera.verify),
    releaseCheck: promised(vera.releaseCheck),
    /** Ends on `signal`, or when the caller leaves its loop. */
    watch: (given?: WatchOptions) => Stream.toAsyncIterable(Stream.interruptWhen(vera.watch(given), aborted)),
    auditMap: promised(vera.auditMap),
    import: promised(vera.import),
    record: promised(vera.record),
    detectSuites: promised(vera.detectSuites),
    role: { capture: promised(vera.role.capture), list: promised(vera.role.list), remove: promised(vera.role.remove) },
    map: { export: promised(vera.map.export), pull: promised(vera.map.pull), merge: promised(vera.map.merge) }
  }
}
