import { Executor } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Mailbox from "effect/Mailbox"
import * as Stream from "effect/Stream"

/** Runs each job that has `steps` and records its tests. Nothing outlives a job's stream. */
export const StepExecutor: Layer.Layer<Executor> = Layer.succeed(Executor, {
  run: (job) =>
    Effect.promise(() => import("./run/runSuite.ts")).pipe(
      Effect.flatMap(({ runSuite }) => runSuite(job)),
      Effect.map(Mailbox.toStream),
      Stream.unwrapScoped
    )
})
