import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Sql } from "../database/Database.ts"
import { pinnedPictures } from "../radar/baseline.ts"
import { Settings } from "../settings/Settings.ts"
import { ArtifactStore } from "./ArtifactStore.ts"

/** Marks the files of a deleted workspace or project for the next sweep. */
export const discardArtifacts = (ownerId: string) =>
  Effect.flatMap(Sql, (sql) => sql`insert into discarded (id) values (${ownerId})`)

const ownKey = /^([\da-f-]{36})\/([\da-f-]{36})\/(\w+)\//

/**
 * Removes runs' files that are past retention, but for the radar's pictures that are still in use, and those of what was deleted. A file that the database merely does
 * not know stays: the bucket may be shared, or the database may be waiting for its restore.
 */
export const sweepArtifacts = Effect.gen(function* () {
  const [sql, store, { retentionDays }] = [yield* Sql, yield* ArtifactStore, yield* Settings]
  const discarded = (yield* sql<{ id: string }>`select id from discarded`).map(({ id }) => id)
  const gone = new Set(discarded)
  const known = new Set((yield* sql<{ id: string }>`select id from workspaces`).map(({ id }) => id))
  const pinned = yield* pinnedPictures
  const oldestMs = retentionDays === 0 ? 0 : Date.now() - retentionDays * 86_400_000
  const removed = yield* store.list.pipe(
    Stream.filter(({ key, savedAtMs }) => {
      const [, workspace = "", project = "", kind] = ownKey.exec(key) ?? []
      const hasExpired = known.has(workspace) && kind === "runs" && savedAtMs < oldestMs && !pinned.has(key)
      return gone.has(workspace) || gone.has(project) || hasExpired
    }),
    Stream.mapEffect(({ key }) => store.remove(key), { concurrency: 8, unordered: true }),
    Stream.runCount
  )
  yield* sql`delete from discarded where id = any(${discarded}::uuid[])`
  if (removed > 0) yield* Effect.annotateLogs(Effect.logInfo("artifacts removed"), { removed })
  return removed
})
