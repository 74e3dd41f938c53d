import { join } from "node:path"
import { createCacheFolder, trimCache } from "@vera/catalog"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"

const keptEvidence = { files: 100, bytes: 500 * 2 ** 20 }

/** Makes room in the cache for a run's evidence, and names its folder, which exists only once something is kept. */
export const evidenceFolder = (root: string): Effect.Effect<string, VeraError> =>
  Effect.try({
    try: () => {
      const cache = createCacheFolder(root, "evidence")
      trimCache(root, "evidence", keptEvidence)
      return join(cache, `${new Date().toISOString().replace(/\D/g, "").slice(2, 14)}-${process.pid}`)
    },
    catch: (cause) => new VeraError({ code: "store_unavailable", message: `Cannot keep evidence: ${cause}`, cause })
  })
