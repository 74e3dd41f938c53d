import { applyEdits, modify, parse } from "jsonc-parser"

/** Sets keys of a config, and leaves its comments, order, indentation, line ends and byte order mark as they are. */
export const editConfig = (before: string | undefined, values: Readonly<Record<string, string>>): string => {
  const [, mark = "", text = ""] = /^(\uFEFF?)(.*)$/s.exec(before ?? '{\n  "version": 1\n}\n') ?? []
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length }
  const known = parse(text)
  // A key goes first, where no comment that follows another's value can come to stand behind it.
  const options = { formattingOptions, getInsertionIndex: () => 0 }
  return (
    mark +
    Object.entries(values).reduceRight(
      (edited, [key, value]) =>
        known[key] === value ? edited : applyEdits(edited, modify(edited, [key], value, options)),
      text
    )
  )
}
