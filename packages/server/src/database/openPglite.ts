import { existsSync, fsyncSync, readdirSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { PGlite } from "@electric-sql/pglite"
import { parsers } from "./Database.ts"
import { flushIfAble } from "./disk.ts"

interface NodeFiles {
  readonly stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number }
  realPath(node: unknown): string
}

/** Made under another name, so that a start that is cut short leaves no half of a database. */
const initialise = async (folder: string) => {
  const draft = `${folder}.new`
  rmSync(draft, { recursive: true, force: true })
  await (await PGlite.create(draft)).close()
  for (const entry of ["", ...readdirSync(draft, { recursive: true, encoding: "utf8" })])
    flushIfAble(join(draft, entry))
  renameSync(draft, folder)
  flushIfAble(dirname(folder))
}

/**
 * PGlite starts Postgres with fsync off, and its file system ignores the call. With both mended, a commit is on the
 * disk before it is acknowledged.
 */
export const openPglite = async (folder: string): Promise<PGlite> => {
  if (!existsSync(folder)) await initialise(folder)
  const database = await PGlite.create(folder, {
    parsers,
    // The default method, fdatasync, never reaches the file system.
    startParams: [...PGlite.defaultStartParams.filter((it) => it !== "-F"), "-c", "wal_sync_method=fsync"]
  })
  const files: NodeFiles = Reflect.get(database.Module, "NODEFS")
  const ioError = 29
  files.stream_ops.fsync = ({ nfd, node }) => {
    try {
      if (nfd === undefined) flushIfAble(files.realPath(node))
      else fsyncSync(nfd)
      return 0
    } catch {
      return ioError
    }
  }
  return database
}
