import parser from "postcss-selector-parser"
import type { Selector } from "./lostSelectors.ts"

export type Wanted = Omit<Selector, "line">

/** Stands in a string for a part that is computed. */
export const computed = "\uE000"

const testIdAttribute = /^(data-)?(test-?id|test|cy|qa|e2e|(qa|automation|e2e)-?id)$/
const attributeKinds = new Map<string, Selector["kind"]>([
  ["id", "id"],
  ["aria-label", "label"],
  ["placeholder", "label"],
  ["title", "label"],
  ["alt", "label"],
  ["href", "route"]
])

/** What is known of a value: all of it, its start, or nothing. */
export const wanted = (kind: Selector["kind"], text: string, match: Selector["match"]): Wanted[] => {
  const [start = "", ...more] = text.split(computed)
  const value = kind === "text" || kind === "label" ? start.replace(/\s+/g, " ").trim() : start
  return value ? [{ kind, value, match: more.length > 0 && match === "exact" ? "prefix" : match }] : []
}

export const wantedPattern = (kind: Selector["kind"], value: string, flags = ""): Wanted[] => {
  try {
    // A pattern that matches the empty string asks for nothing.
    if (value.includes(computed) || new RegExp(value, flags).test("")) return []
    return [{ kind, value, match: "regexp", ...(flags && { flags }) }]
  } catch {
    return []
  }
}

/** The body of `text=`: a pattern, an exact text in quotes, or else a substring. */
const readText = (body: string, quoted: Selector["match"]): Wanted[] => {
  const [, pattern, flags] = /^\/(.*)\/([a-z]*)$/s.exec(body) ?? []
  if (pattern) return wantedPattern("text", pattern, flags)
  const [, , inner] = /^(["'])(.*)\1$/s.exec(body) ?? []
  return inner === undefined ? wanted("text", body, "substring") : wanted("text", inner.replace(/\\(.)/g, "$1"), quoted)
}

const readAttribute = ({ attribute, operator, value = "", insensitive }: parser.Attribute): Wanted[] => {
  const kind = testIdAttribute.test(attribute) ? "test-id" : attributeKinds.get(attribute)
  if (!kind) return []
  if (operator === "$=") return wantedPattern(kind, `${value.replace(/[^\w\s-]/g, "\\$&")}$`, insensitive ? "i" : "")
  return wanted(
    kind,
    value,
    insensitive || !/^\^?=$/.test(operator ?? "") ? "substring" : operator === "=" ? "exact" : "prefix"
  )
}

const readNode = (node: parser.Node): Wanted[] => {
  if (node.type === "id" || node.type === "class") return wanted(node.type, node.value, "exact")
  if (node.type === "attribute") return readAttribute(node)
  if (node.type === "selector") return node.nodes.flatMap(readNode)
  if (node.type !== "pseudo" || node.value === ":not") return []
  if (!/^:(has-text|text|text-is)$/.test(node.value)) return node.nodes.flatMap(readNode)
  return readText(node.nodes.join(",").trim(), node.value === ":text-is" ? "exact" : "substring")
}

const readPart = (part: string): Wanted[] => {
  const [, engine, body = part] = /^([\w:-]+)\s*=\s*(.*)$/s.exec(part) ?? []
  if (engine === "text" || (!engine && /^["']/.test(part))) return readText(body, "exact")
  if (engine === "id" || testIdAttribute.test(engine ?? ""))
    return wanted(engine === "id" ? "id" : "test-id", body, "exact")
  if ((engine && engine !== "css") || /^\(*(\/\/|\.\.)/.test(part)) return []
  try {
    return parser().astSync(body).nodes.flatMap(readNode)
  } catch {
    return []
  }
}

/** What a Playwright selector string asks for. XPath gives nothing. */
export const readLocator = (locator: string): Wanted[] =>
  (locator.match(/(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?!>>).)+|>>/gs) ?? [])
    .filter((part) => part !== ">>")
    .flatMap((part) => readPart(part.trim()))

/** The path of a URL or glob. A computed segment is `*`, and a computed start is the base URL. */
export const readRoute = (url: string): Wanted[] => {
  const path = url
    .replace(new RegExp(`^(https?://[^/]*|${computed}|\\*\\*)`), "")
    .replace(/^\/#(?=\/)/, "")
    .replace(/[?#].*|\*\*$/s, "")
    .replace(/[^/]+/g, (segment) => (segment.includes(computed) || segment.includes("*") ? "*" : segment))
  return /[\p{L}\p{N}]/u.test(path) ? wanted("route", path.replace(/^(\.?\/)?/, "/"), "exact") : []
}
