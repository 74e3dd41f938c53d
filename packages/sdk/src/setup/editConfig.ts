import { editJson } from "@vera/catalog"
import { parse } from "jsonc-parser"

/** Sets keys of a config, or makes one. */
export const editConfig = (before: string | undefined, values: Readonly<Record<string, string>>): string => {
  const json = before ?? '{\n  "version": 1\n}\n'
  const known = parse(json.replace(/^\uFEFF/, ""))
  return Object.entries(values).reduceRight(
    (edited, [key, value]) => (known[key] === value ? edited : editJson(edited, [key], value, "first")),
    json
  )
}
