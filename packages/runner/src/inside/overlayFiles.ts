import fs from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { fileURLToPath } from "node:url"
import { around } from "./onAssign.ts"

type Encoding = BufferEncoding | { readonly encoding?: BufferEncoding | null } | null | undefined

/**
 * Makes this thread load other texts in place of some files. Node's loader and every version of Playwright's read
 * source through `readFileSync`, and Playwright keys its compiled files by content.
 *
 * @param list A JSON file of texts by absolute path.
 */
export const overlayFiles = (list: string): void => {
  const texts = new Map<unknown, string>(Object.entries(JSON.parse(fs.readFileSync(list, "utf8"))))
  if (texts.size === 0) return
  around<[unknown, Encoding], Buffer | string>(fs, "readFileSync", (read, args) => {
    const [path, options] = args
    const text = texts.get(path instanceof URL ? fileURLToPath(path) : path)
    if (text === undefined) return read(...args)
    const encoding = typeof options === "string" ? options : options?.encoding
    return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text)
  })
  syncBuiltinESMExports()
}
