import { promisify } from "node:util"
import { gunzip, gzipSync } from "node:zlib"
import { FootprintMap, mapVersion, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const largestMapBytes = 500 * 2 ** 20
const isNewer = Schema.is(Schema.Struct({ version: Schema.Number.pipe(Schema.greaterThan(mapVersion)) }))
const isMap = Schema.is(FootprintMap)

/** A map as a file: gzipped JSON, whose checksum also shows damage. */
export const encodeMap = (map: FootprintMap): Buffer => gzipSync(JSON.stringify(map), { level: 3 })

export const decodeMap = (
  name: string,
  bytes: Uint8Array,
  mostBytes = largestMapBytes
): Effect.Effect<FootprintMap, VeraError> =>
  Effect.gen(function* () {
    // In one piece and on another thread, while this one reads the rest of the cache.
    const chunkSize = Math.min(bytes.length * 8 + 1024, 2 ** 26)
    const parse = async (): Promise<unknown> =>
      JSON.parse(`${await promisify(gunzip)(bytes, { maxOutputLength: mostBytes, chunkSize })}`)
    const content = yield* Effect.orElseSucceed(Effect.tryPromise(parse), () => undefined)
    if (isMap(content)) return content
    if (isNewer(content))
      return yield* new VeraError({
        code: "map_too_new",
        message: `${name} was written by a newer Vera (format ${content.version}). Upgrade vera-agent.`
      })
    return yield* new VeraError({ code: "map_invalid", message: `${name} is damaged, or is not a Vera map.` })
  })
