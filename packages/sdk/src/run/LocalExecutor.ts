import { Executor } from "@vera/core"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"

/** Runs each job on this machine, with the runner for its kind. That loads only when a test is to run. */
export const LocalExecutor: Layer.Layer<Executor> = Layer.succeed(Executor, {
  run: (job) =>
    Stream.unwrapScoped(
      Effect.promise(async () =>
        job.steps ? (await import("./stepExecutor.ts")).stepExecutor : (await import("@vera/runner")).PlaywrightExecutor
      ).pipe(
        Effect.flatMap(Layer.build),
        Effect.map((context) => Context.get(context, Executor).run(job))
      )
    )
})
