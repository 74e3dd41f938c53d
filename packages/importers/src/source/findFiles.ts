import { closeSync, openSync, readSync } from "node:fs"
import { glob } from "tinyglobby"
import { type FormatName, formatNames, formats } from "../formats.ts"

const ignore = ["node_modules", "dist", "build", "coverage", "vendor", "playwright-report", "test-results"]

/** The files in a folder, sorted, without hidden, installed and built ones. Links are not followed. */
export const findFiles = async (folder: string): Promise<Array<string>> => {
  const options = { cwd: folder, absolute: true, followSymbolicLinks: false }
  return (await glob("**", { ...options, ignore: ignore.map((name) => `**/${name}/**`) })).sort()
}

const buffer = Buffer.allocUnsafe(4 * 2 ** 20)

const headOf = (path: string) => {
  try {
    const handle = openSync(path, "r")
    try {
      // Without its NULs a UTF-16 file shows its signs, so it is refused by name and not passed over.
      return new TextDecoder().decode(buffer.subarray(0, readSync(handle, buffer))).replaceAll("\0", "")
    } finally {
      closeSync(handle)
    }
  } catch {
    return ""
  }
}

/** Those of the formats whose signs the start of a file shows. */
export const formatsOf = (path: string, among: ReadonlyArray<FormatName> = formatNames): Array<FormatName> => {
  const head = among.length > 0 ? headOf(path) : ""
  return among.filter((name) => formats[name].signs.every((sign) => sign.test(head)))
}
