import { existsSync, fsyncSync, renameSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import { PGlite } from "@electric-sql/pglite"
import { parsers } from "./Database.ts"
import { flushIfAble, flushTreeIfAble } from "./disk.ts"

interface NodeFiles {
  readonly stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number }
  realPath(node: unknown): string
}

/** Made under another name, so that a start that is cut short leaves no half of a database. */
const initialise = async (folder: string) => {
  const draft = `${folder}.new`
  rmSync(draft, { recursive: true, force: true })
  await (await PGlite.create(draft)).close()
  await flushTreeIfAble(draft)
  renameSync(draft, folder)
  flushIfAble(dirname(folder))
}

/** Postgres aborts when it cannot write its log. PGlite takes that for an error to go on from, and would spin for ever. */
const stopOnAbort = ({ Module }: PGlite, crash: () => Error) => {
  const onAbort = () => {
    const error = crash()
    const fail = () => {
      throw error
    }
    Object.assign(Module, {
      _PostgresMainLoopOnce: fail,
      stackRestore: fail,
      _PostgresSendReadyForQueryIfNecessary: fail
    })
  }
  Object.assign(Module, { onAbort })
}

/**
 * PGlite starts Postgres with fsync off, and its file system ignores the call. With both mended, a commit is on the
 * disk before it is acknowledged. After `onCrash`, every query fails.
 */
export const openPglite = async (folder: string, onCrash: (error: Error) => void): Promise<PGlite> => {
  if (!existsSync(folder)) await initialise(folder)
  let panic = "it aborted"
  const database = await PGlite.create(folder, {
    parsers,
    onStderr(line) {
      panic = /PANIC: +(.*)/.exec(line)?.[1] ?? panic
      return false
    },
    // The default method, fdatasync, never reaches the file system.
    startParams: [...PGlite.defaultStartParams.filter((it) => it !== "-F"), "-c", "wal_sync_method=fsync"]
  })
  stopOnAbort(database, () => {
    const error = new Error(panic)
    onCrash(error)
    return error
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
