import { runToPromise, type VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { InProcessVera } from "./InProcessVera.ts"
import { Vera, type VeraOptions } from "./Vera.ts"
import type { WatchOptions } from "./watch/watchSaves.ts"

/** The use cases of `Vera` for callers who do not use Effect. They reject with a `VeraError`, and stop on `signal`. */
export const createVera = (options: VeraOptions & { readonly signal?: AbortSignal } = {}) => {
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
    init: promised(vera.init),
    login: promised(vera.login),
    doctor: promised(vera.doctor),
    testSuite: promised(vera.testSuite),
    agent: { start: promised(vera.agent.start), drain: promised(vera.agent.drain), watch: promised(vera.agent.watch) },
    secret: { set: promised(vera.secret.set), list: promised(vera.secret.list), remove: promised(vera.secret.remove) },
    test: promised(vera.test),
    check: promised(vera.check),
    affected: promised(vera.affected),
    listTests: promised(vera.listTests),
    findGaps: promised(vera.findGaps),
    verify: promised(vera.verify),
    inspect: promised(vera.inspect),
    fix: promised(vera.fix),
    repairs: {
      list: promised(vera.repairs.list),
      apply: promised(vera.repairs.apply),
      reject: promised(vera.repairs.reject),
      undo: promised(vera.repairs.undo)
    },
    radar: { scan: promised(vera.radar.scan), accept: promised(vera.radar.accept) },
    cover: promised(vera.cover),
    releaseCheck: promised(vera.releaseCheck),
    /** Ends on `signal`, or when the caller leaves its loop. */
    watch: (given?: WatchOptions) => Stream.toAsyncIterable(Stream.interruptWhen(vera.watch(given), aborted)),
    auditMap: promised(vera.auditMap),
    import: promised(vera.import),
    record: promised(vera.record),
    detectSuites: promised(vera.detectSuites),
    role: {
      capture: promised(vera.role.capture),
      list: promised(vera.role.list),
      push: promised(vera.role.push),
      remove: promised(vera.role.remove)
    },
    map: { export: promised(vera.map.export), pull: promised(vera.map.pull), merge: promised(vera.map.merge) }
  }
}
