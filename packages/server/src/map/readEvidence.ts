import { decodeMap, Evidence, positionsIn } from "@vera/impact/maps"
import { MapLayer } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import type { Reachers } from "../coverage/Spot.ts"
import { type InWorkspace, table } from "../database/table.ts"

export const layerRows = table("maps", MapLayer, { noun: "map" })

export const layerFiles = table(
  "maps",
  Schema.Struct({ ...MapLayer.pick("id", "revision").fields, file: Schema.Uint8ArrayFromSelf }),
  { noun: "map" }
)

/** By layer and revision. */
const kept = new LRUCache<string, Evidence>({ max: 4 })

/** A layer's footprints, ready for questions. A layer that does not exist has none. */
export const readEvidence = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, branch: string | null) {
  const layer = yield* layerRows(scope).find({ projectId, branch })
  if (!layer) return new Evidence([])
  const key = `${layer.id} ${layer.revision}`
  const evidence =
    kept.get(key) ??
    new Evidence([{ name: branch, map: yield* decodeMap("The map", (yield* layerFiles(scope).get(layer.id)).file) }])
  kept.set(key, evidence)
  return evidence
})

/** The ids of the tests that a set of footprints belongs to. */
export const testsIn = (evidence: Evidence, rows: bigint) =>
  new Set(positionsIn(rows).flatMap((position) => evidence.rows[position]?.test ?? []))

export const testsReaching = (evidence: Evidence, { rows, keys }: Reachers) => {
  const tests = testsIn(evidence, rows)
  for (const key of keys) tests.add(key)
  return tests
}
