import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import writeAtomically from "write-file-atomic"

export const cacheFolder = (root: string): string => join(root, ".vera", "cache")

/** Creates a folder of the cache, which keeps itself out of git. */
export const createCacheFolder = (root: string, name: string): string => {
  const folder = join(cacheFolder(root), name)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(cacheFolder(root), ".gitignore"), "*\n")
  return folder
}

const attempt = <A>(action: () => A) => Option.getOrUndefined(Option.liftThrowable(action)())

/** A JSON file of derived facts. Losing it costs only time, so one that cannot be read or written counts as absent. */
export const cacheFile = (root: string, name: string) => {
  const path = join(cacheFolder(root), name)
  return {
    read: <A>(schema: Schema.Schema<A>): A | undefined =>
      attempt(() => Schema.decodeUnknownSync(schema)(JSON.parse(readFileSync(path, "utf8")))),
    write: (value: unknown): void =>
      attempt(() => {
        createCacheFolder(root, dirname(name))
        writeAtomically.sync(path, JSON.stringify(value), { fsync: false })
      })
  }
}
