import { isUtf8 } from "node:buffer"
import { readFileSync, statSync } from "node:fs"
import { type Document, limits, type Problem } from "./Document.ts"

export type Parser = (name: string, text: string) => Document

const unreadable = (name: string, problem: Problem): Document => ({
  name,
  text: "",
  root: undefined,
  problems: [problem]
})

const tooLarge = (bytes: number) => ({ message: `It is larger than ${bytes / 2 ** 20} MB.` })

/** Parses what a file holds, with or without a byte order mark. */
export const parseContent = (
  name: string,
  content: string | Uint8Array,
  parse: Parser,
  { bytes } = limits
): Document => {
  if (Buffer.byteLength(content) > bytes) return unreadable(name, tooLarge(bytes))
  const text = typeof content === "string" ? content.replace(/^\uFEFF/, "") : new TextDecoder().decode(content)
  if (text.includes("\0") || (typeof content !== "string" && !isUtf8(content)))
    return unreadable(name, { message: "It is not UTF-8 text. Save it as UTF-8." })
  if (/^\s*```/.test(text)) return unreadable(name, { message: "It starts with a Markdown fence (```). Remove it." })
  return text.trim() ? parse(name, text) : unreadable(name, { message: "It is empty." })
}

const causes: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file.",
  EISDIR: "It is a folder, not a file.",
  EACCES: "You have no permission to read it."
}

/** Reads the file at an absolute path. What goes wrong is among the document's problems. */
export const readDocument = (path: string, name: string, parse: Parser): Document => {
  let content: Buffer
  try {
    if (statSync(path).size > limits.bytes) return unreadable(name, tooLarge(limits.bytes))
    content = readFileSync(path)
  } catch (error) {
    const code = error instanceof Error && "code" in error ? `${error.code}` : "unknown error"
    return unreadable(name, { message: causes[code] ?? `It cannot be read (${code}).` })
  }
  return parseContent(name, content, parse)
}
