import { visit } from "jsonc-parser"
import type { Site } from "./Fault.ts"

const jsonSites = (text: string) => {
  const sites: Array<Site> = []
  visit(text, {
    onLiteralValue: (value: unknown, start, length, _line, _column, keys) => {
      const other = typeof value === "string" ? "fault" : typeof value === "number" ? Number(value === 0) : !value
      if (value !== null)
        sites.push({ start, end: start + length, text: JSON.stringify(other), change: `${keys().join(".")} differs` })
    }
  })
  return sites
}

/** A key with a plain or quoted value that ends on the same line. */
const yamlEntry = /^([ \t]*(?:- )?([\w.-]+):[ \t]+)("[^"\n]*"|'[^'\n]*'|[^\s"'|>&*![{#][^\r\n]*)(?=\r?$)/gm

const yamlSites = (text: string) =>
  Array.from(text.matchAll(yamlEntry), ({ 0: whole, 1: head = "", 2: key, index }) => ({
    start: index + head.length,
    end: index + whole.length,
    text: "fault",
    change: `${key} differs`
  }))

/** Changes the value of one key in JSON or YAML. */
export const dataSites = (path: string, text: string): Array<Site> =>
  path.endsWith(".json") ? jsonSites(text) : yamlSites(text)
