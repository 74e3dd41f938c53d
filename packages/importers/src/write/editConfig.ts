import { existsSync, readFileSync } from "node:fs"
import { applyEdits, modify } from "jsonc-parser"
import type { ConfigEdit } from "./planEnvironments.ts"

/** The text of a config with these additions. Its comments, indentation and line ends stay. */
export const editConfig = (path: string, edits: ReadonlyArray<ConfigEdit>): string => {
  const [, mark = "", before = ""] =
    /^(\uFEFF)?(.*)/s.exec(existsSync(path) ? readFileSync(path, "utf8") : "{}\n") ?? []
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  "
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" }
  const edit = (text: string, { path, value }: ConfigEdit) =>
    applyEdits(text, modify(text, [...path], value, { formattingOptions }))
  return mark + edits.reduce(edit, before)
}
