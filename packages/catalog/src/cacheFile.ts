import { existsSync, mkdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import writeAtomically from "write-file-atomic"

export const cacheFolder = (root: string): string => join(root, ".vera", "cache")

/** Creates a folder of the cache, which keeps itself out of git. */
export const createCacheFolder = (root: string, name: string): string => {
  const [folder, ignore] = [join(cacheFolder(root), name), join(cacheFolder(root), ".gitignore")]
  mkdirSync(folder, { recursive: true })
  if (!existsSync(ignore)) writeAtomically.sync(ignore, "*\n", { fsync: false })
  return folder
}

/** For large facts that only Vera writes and whose file's name holds their version: checking each field buys nothing. */
export const trusted = <A>() =>
  Schema.declare((value: unknown): value is A => typeof value === "object" && value !== null)

const attempt = <A>(action: () => A) => Option.getOrUndefined(Option.liftThrowable(action)())

/** A file of derived facts. Losing it costs only time, so one that cannot be read or written counts as absent. */
export const cacheFile = (root: string, name: string) => {
  const path = join(cacheFolder(root), name)
  const readText = () => attempt(() => `${readFileSync(path)}`)
  const writeText = (text: string): void =>
    attempt(() => {
      createCacheFolder(root, dirname(name))
      writeAtomically.sync(path, text, { fsync: false })
    })
  return {
    readText,
    writeText,
    read: <A>(schema: Schema.Schema<A>): A | undefined =>
      attempt(() => Schema.decodeUnknownSync(schema)(JSON.parse(readText() ?? ""))),
    write: (value: unknown): void => writeText(JSON.stringify(value))
  }
}
