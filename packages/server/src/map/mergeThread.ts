// The entry of the thread that mergeLayer starts.
import { parentPort } from "node:worker_threads"
import { VeraError } from "@vera/core"
import { decodeMap, encodeMap, mergeMaps } from "@vera/impact/maps"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { MergeAnswer, MergeTask } from "./mergeLayer.ts"

const mostUnpackedBytes = 128 * 2 ** 20
const hasKeep = Schema.is(Schema.Struct({ keep: Schema.Array(Schema.String) }))

const merge = Effect.fnUntraced(function* ({ stored, upload }: MergeTask) {
  const sent = yield* decodeMap("The upload", upload, mostUnpackedBytes)
  const keep = hasKeep(sent) ? new Set(sent.keep) : undefined
  // A machine whose clock is ahead would otherwise win every later merge.
  const now = Date.now()
  const rows = sent.rows.map((row) => ({ ...row, recordedAtMs: Math.min(row.recordedAtMs, now) }))
  const before = stored ? [yield* decodeMap("The stored map", stored)] : []
  const map = mergeMaps([...before, { ...sent, rows }], ({ test }) => keep?.has(test) ?? true)
  const file = encodeMap(map)
  if (file.readUInt32LE(file.length - 4) > mostUnpackedBytes)
    return yield* new VeraError({ code: "map_invalid", message: "The layer would be over 128 MiB unpacked." })
  const newest = map.rows.toSorted((a, b) => b.recordedAtMs - a.recordedAtMs)[0]
  return {
    file,
    tests: new Set(map.rows.map(({ test }) => test)).size,
    footprints: map.rows.length,
    commit: (newest && map.trees[newest.tree]?.commit) ?? null
  }
})

parentPort?.on("message", async (task: MergeTask) => {
  const answer: MergeAnswer = await Effect.runPromise(
    Effect.catchAll(merge(task), ({ code, message }) => Effect.succeed({ code, message }))
  )
  parentPort?.postMessage(answer)
})
