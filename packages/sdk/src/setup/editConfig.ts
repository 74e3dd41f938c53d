import { applyEdits, modify, parse } from "jsonc-parser"

const split = (json: string) => {
  const [, mark = "", text = ""] = /^(\uFEFF?)(.*)$/s.exec(json) ?? []
  return { mark, text }
}

/** Sets one value, and leaves comments, order, indentation, line ends and a byte order mark as they are. */
export const editJson = (json: string, keys: ReadonlyArray<string>, value: unknown): string => {
  const { mark, text } = split(json)
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length }
  // A key goes first, where no comment that follows another's value can come to stand behind it.
  return mark + applyEdits(text, modify(text, [...keys], value, { formattingOptions, getInsertionIndex: () => 0 }))
}

/** Sets keys of a config, or makes one. */
export const editConfig = (before: string | undefined, values: Readonly<Record<string, string>>): string => {
  const json = before ?? '{\n  "version": 1\n}\n'
  const known = parse(split(json).text)
  return Object.entries(values).reduceRight(
    (edited, [key, value]) => (known[key] === value ? edited : editJson(edited, [key], value)),
    json
  )
}
