import { buffer } from "node:stream/consumers"
import { promisify } from "node:util"
import { gunzip } from "node:zlib"
import { ScannedPage } from "@vera/core/radar"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"

const mostMebibytes = 256

const decodeLine = Schema.decode(Schema.parseJson(ScannedPage))

/** The pages in a scan's artifact. Without it the scan must fail, or it would say that nothing had changed. */
export const readScannedPages = Effect.fnUntraced(function* (key: string) {
  const stored = yield* (yield* ArtifactStore).get(key, "application/gzip")
  if (!stored) return yield* refuse("not_found", "The scan's pages did not reach the server. Scan again.")
  const unreadable = () =>
    refuse("invalid_request", "The scan's pages cannot be read. Upgrade its agent and the server.")
  const bytes = yield* Effect.tryPromise({
    try: async () => promisify(gunzip)(await buffer(stored.stream()), { maxOutputLength: mostMebibytes * 2 ** 20 }),
    catch: (error) =>
      error instanceof RangeError
        ? refuse("body_too_large", `The scan's pages are over ${mostMebibytes} MiB. Lower "maxPages", or exclude some.`)
        : unreadable()
  })
  const lines = bytes.toString().split("\n").filter(Boolean)
  return yield* Effect.mapError(
    Effect.forEach(lines, (line) => decodeLine(line)),
    unreadable
  )
})
