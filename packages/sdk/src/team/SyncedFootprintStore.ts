import { cacheFile } from "@vera/catalog"
import { FootprintStore, type LayerName } from "@vera/core"
import { type Checkout, headOf } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { allPages } from "../api/client.ts"
import { downloadMap, HttpFootprintStore } from "../map/HttpFootprintStore.ts"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

const Stamp = Schema.Struct({ layer: Schema.optional(Schema.String), silentAtMs: Schema.optional(Schema.Number) })

/** How long a watch, or any command after a silent server, goes by the map that it has. */
const restMs = 60_000

/** The local store, which gets the default branch's map from the server and sends it what a clean checkout records. */
export const SyncedFootprintStore = (team: Team, { root, snapshot, defaultBranch }: Checkout) =>
  Layer.effect(
    FootprintStore,
    Effect.map(FootprintStore, (local) => {
      const stampFile = cacheFile(root, "server-map.json")

      const pull = (hasMap: boolean) =>
        Effect.gen(function* () {
          const stamp = (hasMap && stampFile.read(Stamp)) || {}
          if (Date.now() - Math.max(team.pulledAtMs, stamp.silentAtMs ?? 0) < restMs) return false
          team.pulledAtMs = Date.now()
          const [loss, timeoutMs] = ["the server's map was not read", hasMap ? 1500 : 10_000]
          const layers = yield* team.attempt(loss, timeoutMs, ({ client, projectId }) =>
            ask(allPages((paging) => client.maps.list({ projectId, ...paging })))
          )
          if (!layers && Date.now() - team.pulledAtMs >= timeoutMs)
            stampFile.write({ ...stamp, silentAtMs: Date.now() })
          const main = layers?.find(({ branch }) => branch === null)
          const layer = `${main?.id} ${main?.revision}`
          if (!main || layer === stamp.layer) return false
          return yield* team.attempt(loss, 60_000, ({ client, projectId }) =>
            downloadMap(client, projectId, null).pipe(
              Effect.flatMap((map) => local.merge(null, map)),
              Effect.map(() => stampFile.write({ layer })),
              Effect.as(true)
            )
          )
        })

      const load = Effect.gen(function* () {
        const before = yield* local.load
        const isNew = yield* pull(before.layers.some(({ name }) => name === null))
        const { layers, warnings } = isNew ? yield* local.load : before
        return { layers, warnings: [...warnings, ...team.takeWarnings()] }
      })

      // Others can use only footprints of a commit that they have, and a checkout that is behind would undo newer ones.
      const isShared = snapshot.tree.commit === (defaultBranch?.commit ?? snapshot.tree.commit)
      const remoteLayer = (layer: LayerName) => layer ?? (isShared ? null : (snapshot.branch ?? "HEAD"))

      return FootprintStore.of({
        load,
        merge: (layer, map, keep) =>
          Effect.tap(local.merge(layer, map, keep), () =>
            headOf(snapshot).edits
              ? Effect.void
              : team.attempt("the footprints were not uploaded", 90_000, ({ client, projectId }) =>
                  Effect.provide(
                    Effect.flatMap(FootprintStore, (remote) => remote.merge(remoteLayer(layer), map, keep)),
                    HttpFootprintStore(client, projectId)
                  )
                )
          )
      })
    })
  )
