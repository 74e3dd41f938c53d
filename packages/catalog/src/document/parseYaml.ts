import { type ErrorCode, isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type Scalar } from "yaml"
import { type Document, type Entry, limiter, limits, type Node, Refusal, toDocument, tooDeep } from "./Document.ts"

const quoteIt = "Put the value in quotes."
const cutByComment =
  "YAML reads all from # on as a comment. Quote the value if # is part of it, or put a space after #."
const cutByComma = "Inside { }, a comma ends the value before it. Put that value in quotes, or give this key a value."
const holdsColon = `Either a value holds ": " and needs quotes, or a line is indented wrongly.`

/** The parser's own messages quote the text. */
const causes: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "In double quotes a backslash starts an escape. Use single quotes, or write it twice.",
  BAD_INDENT: "The indentation does not line up, or a bracket is not closed.",
  BAD_SCALAR_START: `A value cannot start with this character. ${quoteIt}`,
  BLOCK_AS_IMPLICIT_KEY: holdsColon,
  MISSING_CHAR: "A quote, bracket, comma, colon or dash is missing.",
  MULTILINE_IMPLICIT_KEY: holdsColon,
  MULTIPLE_DOCS: "A second document starts here, and a file holds one.",
  TAB_AS_INDENT: "Indent with spaces, not tabs.",
  TAG_RESOLVE_FAILED: `A value that starts with ! is a tag. ${quoteIt}`
}

// YAML reads an unquoted {{name}} as a map in a map, so while it parses, noncharacters stand in for the brackets.
const [brackets, standIns] = ["{}[]", "\uFDD0\uFDD1\uFDD2\uFDD3"]
const hide = (text: string) =>
  text.replace(/\{\{[^{}\n]*\}\}/g, (it) => it.replace(/[{}[\]]/g, (one) => standIns.charAt(brackets.indexOf(one))))
const reveal = (text: string) => text.replace(/[\uFDD0-\uFDD3]/g, (one) => brackets.charAt(standIns.indexOf(one)))

/** What YAML also takes for a number, such as 007, +49 or 0x1F, is a code or a phone number to people. */
const isJsonNumber = (written: string) => /^-?(0|[1-9]\d{0,15})(\.\d+)?(e[+-]?\d{1,2})?$/i.test(written)

const scalarNode = ({ type, value, source, range: [offset, end] }: Scalar.Parsed): Node => {
  const isText = typeof value === "string" || (typeof value === "number" && !isJsonNumber(source))
  const written = type === "PLAIN" ? reveal(source) : undefined
  return { kind: "scalar", offset, end, written, value: isText ? reveal(source) : value }
}

/** YAML 1.2 with aliases and `<<` merges. */
export const parseYaml = (name: string, text: string, most = limits): Document =>
  toDocument(
    name,
    text,
    (problems) => {
      const { contents, errors, warnings } = parseDocument(hide(text.replace(/\r(?!\n)/g, "\n")), {
        prettyErrors: false,
        uniqueKeys: false,
        schema: "core",
        resolveKnownTags: false
      })
      const [first] = [...errors, ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")]
      if (first?.code === "RESOURCE_EXHAUSTION") throw new Refusal(tooDeep(most), first.pos[0])
      if (first) {
        // In `{ css: #total }` the comment takes the closing bracket, and the parser notices only lines later.
        const swallowed = /:[ \t]+(#[^\s#][^\n"']{0,200}[}\]])[ \t\r]*$/dm.exec(text.slice(0, first.pos[1] + 1))
        if (swallowed) throw new Refusal(cutByComment, swallowed.indices?.[1]?.[0])
        const [line = ""] = text.slice(text.lastIndexOf("\n", first.pos[0]) + 1).split("\n", 1)
        if (/^ *\u00A0|[:-]\u00A0/.test(line))
          throw new Refusal("This line has a no-break space where YAML needs a plain one.", first.pos[0])
        const cause =
          causes[/^ *\t/.test(line) ? "TAB_AS_INDENT" : first.code] ??
          "Check the indentation, and quote a value that starts with punctuation."
        throw new Refusal(`This is not valid YAML. ${cause}`, first.pos[0])
      }

      const count = limiter(most)
      const anchors = new Map<string, ParsedNode>()
      const targets = new Map<ParsedNode, ParsedNode | undefined>()
      const toNode = (node: ParsedNode | null, depth: number, around: number): Node => {
        if (!node) return { kind: "scalar", offset: around, value: null, written: "" }
        const [offset, end] = node.range
        count(depth, offset)
        if (isAlias(node)) {
          if (!targets.has(node)) targets.set(node, anchors.get(node.source))
          const target = targets.get(node)
          if (target) return toNode(target, depth + 1, offset)
          throw new Refusal(`A value that starts with * is an alias, and this one has no anchor. ${quoteIt}`, offset)
        }
        if (node.anchor && (anchors.get(node.anchor)?.range[0] ?? -1) < offset) anchors.set(node.anchor, node)
        if (isScalar(node)) {
          const isCut = node.type === "PLAIN" && (node.value === null || typeof node.value === "string")
          if (isCut && /^[ \t]*#[^\s#]/.test(text.slice(end, end + 80)))
            problems.push({ offset, message: cutByComment })
          return scalarNode(node)
        }
        if (isSeq(node)) {
          const written = node.flow ? text.slice(offset, end) : undefined
          return { kind: "list", offset, end, written, items: node.items.map((it) => toNode(it, depth + 1, offset)) }
        }
        const [own, merged]: [Array<Entry>, Array<Node>] = [[], []]
        for (const { key, value } of isMap(node) ? node.items : []) {
          if (!isScalar(key)) throw new Refusal(`A key must be plain text. ${quoteIt}`, offset)
          if (!value && own.length > 0) problems.push({ offset: key.range[0], message: cutByComma })
          const inner = toNode(value, depth + 1, key.range[0])
          if (key.type === "PLAIN" && key.source === "<<")
            merged.push(...(inner.kind === "list" ? inner.items : [inner]))
          else own.push({ key: reveal(key.source), offset: key.range[0], node: inner })
        }
        const taken = new Set(own.map(({ key }) => key))
        const inherited = merged.flatMap((it) => {
          if (it.kind !== "object") throw new Refusal("Only an object can be merged with <<.", it.offset)
          return it.entries.filter(({ key }) => !taken.has(key) && taken.add(key))
        })
        return { kind: "object", offset, end, entries: [...own, ...inherited] }
      }
      if (!contents) throw new Refusal("It holds nothing but comments.")
      return toNode(contents, 0, 0)
    },
    most
  )
