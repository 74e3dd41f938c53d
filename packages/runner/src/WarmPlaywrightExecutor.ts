import { Executor, type Job, type VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Mailbox from "effect/Mailbox"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type Prepared, prepareJob, runJob } from "./job/runJob.ts"
import { standbyStamp } from "./startup/standbyStamp.ts"

interface Standby {
  readonly stamp: string
  readonly scope: Scope.CloseableScope
  readonly prepared: Fiber.Fiber<Prepared, VeraError>
}

/**
 * As `PlaywrightExecutor`, but after each job it starts Playwright, a worker and, where that is safe, the web server
 * for the next one. They load no spec or config until that job comes, and each serves one job only. Jobs run one at a
 * time, and what stands by stops when the layer's scope closes.
 */
export const WarmPlaywrightExecutor: Layer.Layer<Executor> = Layer.scoped(
  Executor,
  Effect.gen(function* () {
    const layerScope = yield* Effect.scope
    const turn = yield* Effect.makeSemaphore(1)
    let standby: Standby | undefined

    const standBy = (job: Job) =>
      Effect.gen(function* () {
        const scope = yield* Scope.fork(layerScope, ExecutionStrategy.sequential)
        const preparing = Effect.interruptible(Scope.extend(prepareJob(job, { isStandby: true }), scope))
        standby = { stamp: standbyStamp(job), scope, prepared: yield* Effect.forkIn(preparing, scope) }
      })

    const start = (job: Job) =>
      Effect.gen(function* () {
        yield* Effect.acquireRelease(Effect.interruptible(turn.take(1)), () => turn.release(1))
        const waiting = standby
        standby = undefined
        // Finalizers run last to first, so the next server starts only once this job's has freed its port.
        yield* Effect.addFinalizer(() => standBy(job))
        if (!waiting) return yield* runJob(job)
        const dismiss = Scope.close(waiting.scope, Exit.void)
        yield* Effect.addFinalizer(() => dismiss)
        // Joining would bring along the context of the job before, and its closed scope.
        const prepared = Exit.getOrElse(yield* Fiber.await(waiting.prepared), () => undefined)
        if (prepared?.isWaiting() && waiting.stamp === standbyStamp(job)) return yield* runJob(job, prepared)
        return yield* Effect.zipRight(dismiss, runJob(job))
      })

    return { run: (job) => Stream.unwrapScoped(Effect.map(start(job), Mailbox.toStream)) }
  })
)
