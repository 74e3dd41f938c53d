import { closeSync, fsyncSync, openSync } from "node:fs"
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
export const flushIfAble = process.platform === "win32" ? () => {} : flush
