import { applyEdits, type JSONPath, modify } from "jsonc-parser"

/**
 * Sets one value, and leaves comments, order, indentation, line ends and a byte order mark as they are. A new key that
 * goes `first` cannot come between another's value and the comment behind it.
 */
export const editJson = (json: string, path: Readonly<JSONPath>, value: unknown, place: "first" | "last"): string => {
  const text = json.replace(/^\uFEFF/, "")
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const edits = modify(text, [...path], value, {
    formattingOptions: { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length },
    getInsertionIndex: (keys) => (place === "first" ? 0 : keys.length)
  })
  return json.slice(0, json.length - text.length) + applyEdits(text, edits)
}
