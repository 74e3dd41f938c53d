import { closeSync, fsyncSync, openSync } from "node:fs"
import { open, readdir } from "node:fs/promises"
import { join } from "node:path"
import { storeUnavailable } from "./Database.ts"

export const cannotUse = (path: string) =>
  storeUnavailable(`Cannot use ${path}`, "Check its permissions and the free space.")

const flush = (path: string) => {
  const file = openSync(path, "r")
  try {
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

/** Windows flushes neither a folder nor a file that is open for reading. */
const canFlush = process.platform !== "win32"

export const flushIfAble = canFlush ? flush : () => {}

/** Flushes a folder and all in it, several files at once, which then share the file system's commits. */
export const flushTreeIfAble = async (folder: string) => {
  if (!canFlush) return
  const waiting = ["", ...(await readdir(folder, { recursive: true }))]
  const drain = async () => {
    for (let entry = waiting.pop(); entry !== undefined; entry = waiting.pop()) {
      const file = await open(join(folder, entry))
      await file.sync().finally(() => file.close())
    }
  }
  await Promise.all(Array.from({ length: 8 }, drain))
}
