import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"
import { type Document, limiter, limits, type Node, Refusal, toDocument } from "./Document.ts"

const advice = (found: string) =>
  /[“”‘’']/.test(found) ? ' Use straight double quotes (").' : /\s/.test(found) ? " It is an unusual space." : ""

/** JSON, in which comments and trailing commas are allowed. */
export const parseJson = (name: string, text: string, most = limits): Document =>
  toDocument(
    name,
    text,
    () => {
      const errors: Array<ParseError> = []
      const tree = parseTree(text, errors, { allowTrailingComma: true })
      // What follows the first error is mostly its echo.
      const [first] = errors
      if (first) {
        const what = printParseErrorCode(first.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase()
        const hint = what === "invalid symbol" ? advice(text.charAt(first.offset)) : ""
        throw new Refusal(`This is not valid JSON: ${what}.${hint}`, first.offset)
      }
      const count = limiter(most)
      const toNode = ({ type, offset, length, value, children = [] }: JsonNode, depth: number): Node => {
        count(depth, offset)
        const end = offset + length
        if (type === "array") return { kind: "list", offset, end, items: children.map((it) => toNode(it, depth + 1)) }
        if (type !== "object") return { kind: "scalar", offset, end, value }
        const entries = children.flatMap(({ children: [key, inner] = [] }) =>
          key && inner ? { key: `${key.value}`, offset: key.offset, node: toNode(inner, depth + 1) } : []
        )
        return { kind: "object", offset, end, entries }
      }
      return tree && toNode(tree, 0)
    },
    most
  )
