import { readFile } from "node:fs/promises"
import { resolve } from "node:path"
import { checkReplaceable } from "@vera/catalog"
import { type FootprintMap, FootprintStore, VeraError } from "@vera/core"
import { type Checkout, decodeMap, encodeMap, mergeMaps, tryGit } from "@vera/impact"
import * as Effect from "effect/Effect"

export interface MapSummary {
  readonly tests: number
  readonly footprints: number
  readonly commits: ReadonlyArray<string>
}

const summarise = ({ rows, trees }: FootprintMap): MapSummary => ({
  tests: new Set(rows.map((row) => row.test)).size,
  footprints: rows.length,
  commits: [...new Set(trees.map((tree) => tree.commit))]
})

const reasonOf = (cause: unknown) =>
  cause instanceof Error
    ? (cause.cause instanceof Error ? cause.cause : cause).message.replace(/^E[A-Z]+: |, \w+ '.*/g, "")
    : cause

/** A path or an http(s) URL. A URL's query and password stay out of messages. */
const readMap = (cwd: string, source: string) => {
  const url = /^https?:\/\//.test(source) ? URL.parse(source) : null
  const name = url ? url.origin + url.pathname : source
  return Effect.tryPromise({
    try: async (signal) => {
      if (!url) return readFile(resolve(cwd, source))
      const headers = url.password
        ? { authorization: `Basic ${btoa(decodeURIComponent(`${url.username}:${url.password}`))}` }
        : undefined
      const response = await fetch(url.origin + url.pathname + url.search, {
        headers,
        signal: AbortSignal.any([signal, AbortSignal.timeout(120_000)])
      })
      if (!response.ok) throw new Error(`HTTP ${response.status}`)
      return new Uint8Array(await response.arrayBuffer())
    },
    catch: (cause) =>
      new VeraError({ code: url ? "store_unavailable" : "usage", message: `Cannot read ${name}: ${reasonOf(cause)}.` })
  }).pipe(Effect.flatMap((bytes) => decodeMap(name, bytes)))
}

const writeMap = (cwd: string, file: string, map: FootprintMap) =>
  checkReplaceable(resolve(cwd, file), "map").pipe(
    Effect.tryMapPromise({
      try: async () => (await import("write-file-atomic")).default(resolve(cwd, file), encodeMap(map)),
      catch: (cause) =>
        new VeraError({ code: "store_unavailable", message: `Cannot write ${file}: ${reasonOf(cause)}.` })
    }),
    Effect.as(summarise(map))
  )

/** Joins map files, such as those of shards, into one. It needs no repository. */
export const mergeMapFiles = (
  cwd: string,
  sources: ReadonlyArray<string>,
  file: string
): Effect.Effect<MapSummary, VeraError> =>
  Effect.flatMap(
    Effect.forEach(sources, (source) => readMap(cwd, source)),
    (maps) => writeMap(cwd, file, mergeMaps(maps))
  )

/** Writes the default branch's footprints, with this branch's over them, as one file. */
export const exportMap = ({ cwd, layer, snapshot }: Checkout, file: string) =>
  Effect.gen(function* () {
    const { layers } = yield* Effect.flatMap(FootprintStore, (store) => store.load)
    const map = mergeMaps(
      layers.flatMap(({ name, map }) => (name === null || name === (layer ?? snapshot.branch) ? map : []))
    )
    if (map.rows.length > 0) return yield* writeMap(cwd, file, map)
    return yield* new VeraError({
      code: "no_tests",
      message: 'There are no footprints to export. Record them with "vera-agent test".'
    })
  })

/** Adds map files to the cache. Only footprints of the default branch's own commits enter its layer. */
export const pullMaps = ({ cwd, root, defaultBranch, snapshot }: Checkout, sources: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const store = yield* FootprintStore
    const map = mergeMaps(yield* Effect.forEach(sources, (source) => readMap(cwd, source)))
    const isMerged = yield* Effect.forEach(map.trees, ({ commit, dirty }) =>
      Effect.map(
        tryGit(root, ["merge-base", "--is-ancestor", commit, defaultBranch?.commit ?? "HEAD"]),
        ({ code }) => code === 0 && Object.keys(dirty).every((path) => snapshot.ignored.has(path))
      )
    )
    for (const layer of [null, snapshot.branch ?? "HEAD"]) {
      const part = mergeMaps([map], (row) => isMerged[row.tree] === (layer === null))
      if (part.rows.length > 0) yield* store.merge(layer, part)
    }
    return summarise(map)
  })
