import { createRequire } from "node:module"
import { Worker } from "node:worker_threads"
import { type ErrorCode, VeraError } from "@vera/core"
import type { MapLayer } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { LRUCache } from "lru-cache"

export interface MergeTask {
  readonly stored: Uint8Array | undefined
  readonly upload: Uint8Array
}
type Merged = Pick<MapLayer, "tests" | "footprints" | "commit"> & { readonly file: Uint8Array }
export type MergeAnswer = Merged | { readonly code: ErrorCode; readonly message: string }

const invalid = (why: string) =>
  new VeraError({ code: "map_invalid", message: `The map ${why}, so nothing was merged.` })

const startThread = () => {
  const thread = new Worker(createRequire(import.meta.url).resolve("#merge-thread"), {
    resourceLimits: { maxOldGenerationSizeMb: 1536 }
  })
  thread.unref()
  return thread
}

/** Starting a thread takes longer than most merges, so one is kept for a while. */
const idle = new LRUCache<"thread", Worker>({
  max: 1,
  ttl: 5 * 60_000,
  ttlAutopurge: true,
  dispose: (thread, _, reason) => reason === "delete" || thread.terminate()
})

/** On a thread of its own, with limits on time and memory: no map can hold up other requests or end the process. */
export const mergeLayer = (task: MergeTask): Effect.Effect<Merged, VeraError> =>
  Effect.async<Merged, VeraError>((resume) => {
    const thread = idle.get("thread") ?? startThread()
    idle.delete("thread")
    const onError = () => resume(invalid("is damaged or too large"))
    thread.once("error", onError).once("message", (answer: MergeAnswer) => {
      idle.set("thread", thread.off("error", onError))
      resume("code" in answer ? new VeraError(answer) : Effect.succeed(answer))
    })
    thread.postMessage(task)
    return Effect.promise(() => thread.terminate())
  }).pipe(Effect.timeoutFail({ duration: "60 seconds", onTimeout: () => invalid("takes over a minute to read") }))
