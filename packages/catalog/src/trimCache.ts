import { existsSync, readdirSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder } from "./cacheFile.ts"

const sizeOf = (path: string, stats = statSync(path, { throwIfNoEntry: false })): number =>
  stats?.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0) : (stats?.size ?? 0)

/** Deletes the oldest files and folders in a folder of the cache until the rest are within both limits. */
export const trimCache = (
  root: string,
  name: string,
  most: { readonly files: number; readonly bytes: number }
): void => {
  const folder = join(cacheFolder(root), name)
  const files = (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) => {
    const stats = statSync(join(folder, file), { throwIfNoEntry: false })
    return stats ? { path: join(folder, file), stats } : []
  })
  let bytes = 0
  for (const [index, { path, stats }] of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
    bytes += sizeOf(path, stats)
    if (index >= most.files || (index > 0 && bytes > most.bytes)) rmSync(path, { force: true, recursive: true })
  }
}
