import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { cacheFile, cacheFolder, trimCache } from "@vera/catalog"
import { Run, RunStore } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** The last 50 runs, under `.vera/cache/runs`. */
export const FileRunStore = (root: string) =>
  Layer.succeed(RunStore, {
    add: (run) =>
      Effect.sync(() => {
        cacheFile(root, `runs/${run.startedAtMs}-${process.pid}.json`).write(run)
        trimCache(root, "runs", { files: 50, bytes: 50 * 2 ** 20 })
      }),
    recent: (limit) =>
      Effect.sync(() => {
        const folder = join(cacheFolder(root), "runs")
        const names = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(".json"))
        const newest = names.sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10)).slice(0, limit)
        return newest.flatMap((name) => cacheFile(root, `runs/${name}`).read(Run) ?? [])
      })
  })
