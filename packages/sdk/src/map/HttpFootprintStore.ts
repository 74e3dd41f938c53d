import { FootprintStore, type LayerName, VeraError } from "@vera/core"
import { decodeMap, encodeMap } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { ApiError } from "../api/ApiError.ts"
import { bytesOf } from "../api/Content.ts"
import { type ApiClient, allPages } from "../api/client.ts"
import { toVeraError } from "../team/ask.ts"

const unavailable = (error: ApiError) =>
  new VeraError({
    code: error.code === "map_too_new" ? error.code : "store_unavailable",
    message: toVeraError(error).message
  })

export const downloadMap = ({ maps }: Pick<ApiClient, "maps">, projectId: string, layer: LayerName) =>
  maps.download({ projectId, branch: layer ?? undefined }).pipe(
    Effect.mapError(unavailable),
    Effect.flatMap((content) => Effect.promise(() => bytesOf(content))),
    Effect.flatMap((bytes) => decodeMap("The server's map", bytes))
  )

/** A project's maps on a server. It loads the default branch's layer, and those of `branches`. */
export const HttpFootprintStore = ({ maps }: ApiClient, projectId: string, branches: ReadonlyArray<string> = []) =>
  Layer.succeed(FootprintStore, {
    load: Effect.gen(function* () {
      const stored = yield* allPages((paging) => maps.list({ projectId, ...paging }))
      const wanted = stored.filter(({ branch }) => branch === null || branches.includes(branch))
      const layers = yield* Effect.forEach(wanted, ({ branch }) =>
        Effect.map(downloadMap({ maps }, projectId, branch), (map) => ({ name: branch, map }))
      )
      return { layers, warnings: [] }
    }).pipe(Effect.catchTag("ApiError", unavailable)),
    merge: (layer, map, keep) => {
      const upload = { ...map, keep: keep && [...keep] }
      return maps
        .merge({ projectId, branch: layer ?? undefined, content: new Blob([encodeMap(upload)]) })
        .pipe(Effect.mapError(unavailable), Effect.asVoid)
    }
  })
