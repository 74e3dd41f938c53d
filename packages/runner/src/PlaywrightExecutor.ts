import { Executor } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Mailbox from "effect/Mailbox"
import * as Stream from "effect/Stream"
import { runJob } from "./job/runJob.ts"

/** Runs each job in the user's own Playwright and records its tests. Nothing outlives a job's stream. */
export const PlaywrightExecutor: Layer.Layer<Executor> = Layer.succeed(Executor, {
  run: (job) => Stream.unwrapScoped(Effect.map(runJob(job), Mailbox.toStream))
})
