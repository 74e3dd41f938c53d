import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder, createCacheFolder, repositoryPath } from "@vera/catalog"
import { type FootprintMap, FootprintStore, type LayerName, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import writeAtomically from "write-file-atomic"
import { decodeMap, encodeMap } from "./mapFile.ts"
import { mergeMaps } from "./packMap.ts"

const branchLifeMs = 30 * 24 * 3600_000
const mostBranches = 8

const fileOf = (layer: LayerName) =>
  `${layer === null ? "default" : `branch-${Buffer.from(layer).subarray(0, 100).toString("hex")}`}.json.gz`
const layerOf = (file: string): LayerName =>
  file.startsWith("branch-") ? `${Buffer.from(file.slice(7, -8), "hex")}` : null

/** Maps under `.vera/cache/maps`. Branch layers expire after 30 days without a run, and the newest 8 are kept. */
export const FileFootprintStore = (root: string) => {
  const folder = join(cacheFolder(root), "maps")

  const unavailable = (cause: unknown) =>
    new VeraError({
      code: "store_unavailable",
      message: `Cannot use ${folder}: ${cause instanceof Error ? cause.message : cause}. Check its permissions and the free space.`,
      cause
    })
  const onDisk = <A>(action: () => A) => Effect.try({ try: action, catch: unavailable })

  const survey = () => {
    const files = existsSync(folder)
      ? readdirSync(folder).filter((file) => /^(default|branch-\w*)\.json\.gz$/.test(file))
      : []
    const ageOf = (file: string) => Date.now() - (statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0)
    const branches = files.filter((file) => layerOf(file) !== null).sort((a, b) => ageOf(a) - ageOf(b))
    const expired = branches.filter((file, index) => index >= mostBranches || ageOf(file) > branchLifeMs)
    return { live: files.filter((file) => !expired.includes(file)), expired }
  }

  const read = (file: string) =>
    onDisk(() => readFileSync(join(folder, file))).pipe(
      Effect.flatMap((bytes) => decodeMap(repositoryPath(root, join(folder, file)), bytes))
    )

  const load = Effect.gen(function* () {
    const layers: Array<{ name: LayerName; map: FootprintMap }> = []
    const warnings: Array<string> = []
    for (const file of (yield* onDisk(survey)).live)
      yield* read(file).pipe(
        Effect.map((map) => layers.push({ name: layerOf(file), map })),
        Effect.catchIf(
          (error) => error.code === "map_invalid",
          (error) =>
            Effect.succeed(
              warnings.push(`${error.message} Its tests count as unrecorded; "vera-agent test" records them again.`)
            )
        )
      )
    return { layers, warnings }
  })

  const lock = Effect.acquireRelease(
    Effect.tryPromise({
      catch: unavailable,
      try: async () => {
        const { default: lockfile } = await import("proper-lockfile")
        const retries = { retries: 600, factor: 1, minTimeout: 100 }
        // Writes are atomic, so a lock that lapses can lose a refresh and never damages a map.
        return lockfile.lock(createCacheFolder(root, "maps"), { stale: 20_000, retries, onCompromised: () => {} })
      }
    }),
    (release) => Effect.ignore(Effect.tryPromise(release))
  )

  const merge = (layer: LayerName, map: FootprintMap, keep?: ReadonlySet<string>) =>
    Effect.gen(function* () {
      yield* lock
      const stored: Array<FootprintMap> = []
      for (const file of (yield* onDisk(survey)).live)
        yield* read(file).pipe(
          Effect.map((it) => file === fileOf(layer) && stored.push(it)),
          Effect.catchIf(
            (error) => error.code === "map_invalid",
            () => onDisk(() => rmSync(join(folder, file)))
          )
        )
      const bytes = encodeMap(mergeMaps([...stored, map], (row) => keep?.has(row.test) ?? true))
      yield* onDisk(() => {
        writeAtomically.sync(join(folder, fileOf(layer)), bytes)
        for (const file of survey().expired) rmSync(join(folder, file), { force: true })
      })
    }).pipe(Effect.scoped, Effect.uninterruptible)

  return Layer.succeed(FootprintStore, { load, merge })
}
