import { isUtf8 } from "node:buffer"
import { readFileSync, realpathSync, statSync } from "node:fs"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import * as Predicate from "effect/Predicate"
import { printParseErrorCode, visit } from "jsonc-parser"
import { isNode, LineCounter, parseDocument } from "yaml"
import { cutShort, maxDepth, notUtf8, SourceError, tooDeep } from "./SourceError.ts"

export type Path = ReadonlyArray<string | number>

export interface Document {
  /** From the root. */
  readonly file: string
  readonly value: unknown
  /** The `file:line` of a part of the value, or of the nearest part above it. */
  readonly at: (path: Path) => string
}

const maxBytes = 50 * 2 ** 20

export const readSource = (root: string, path: string): Buffer => {
  if (!isOwnPath(repositoryPath(root, realpathSync.native(path)).replace(/(^|\/)node_modules/g, "$1_")))
    throw new SourceError("It lies outside the project. Import a folder that holds it too")
  const stats = statSync(path)
  if (!stats.isFile()) throw new SourceError("It is not a file")
  if (stats.size > maxBytes) throw new SourceError(`It is larger than ${maxBytes / 2 ** 20} MB`)
  return readFileSync(path)
}

const checkDepth = (value: unknown, depth = 0): void => {
  if (depth > maxDepth) throw tooDeep()
  if (Predicate.isObject(value)) for (const part of Object.values(value)) checkDepth(part, depth + 1)
}

const readJson = (text: string) => {
  const lines = new Map<string, number>()
  const scan = () => {
    let depth = 0
    const note = (_: number, __: number, line: number, ___: number, path: () => Path) => {
      if (++depth > maxDepth) throw tooDeep(line + 1)
      lines.set(path().join("\0"), line + 1)
    }
    const leave = () => void depth--
    visit(
      text,
      {
        onObjectBegin: note,
        onArrayBegin: note,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onLiteralValue: (_, __, ___, line, ____, path) => void lines.set(path().join("\0"), line + 1),
        onError: (code, offset, length, line) => {
          if (/^[}\]]/.test(text.slice(offset)) && text.slice(0, offset).trimEnd().endsWith(","))
            throw new SourceError("It is not valid JSON: a comma has nothing after it", line + 1)
          if (depth > 0 && offset + length >= text.trimEnd().length) throw cutShort(line + 1)
          const what = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&")
          throw new SourceError(`It is not valid JSON: ${what.toLowerCase()}`, line + 1)
        }
      },
      { disallowComments: true }
    )
  }
  const lineOf = (path: Path) => {
    if (lines.size === 0) scan()
    return lines.get(path.join("\0"))
  }
  try {
    return { value: JSON.parse(text) as unknown, lineOf }
  } catch {
    // JSON.parse gives no line, and its message quotes the text.
    scan()
    throw new SourceError("It is not valid JSON")
  }
}

const readYaml = (text: string) => {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false, stringKeys: true })
  const [error] = document.errors
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep()
  if (error)
    throw new SourceError(
      `It is not valid YAML: ${error.code.toLowerCase().replaceAll("_", " ")}`,
      error.linePos?.[0].line
    )
  const lineOf = (path: Path) => {
    const node = document.getIn(path, true)
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined
  }
  return { value: document.toJS({ maxAliasCount: 10_000 }) as unknown, lineOf }
}

/** Reads JSON, or YAML if the file is named so. It throws a `SourceError`, or the file system's error. */
export const readDocument = (root: string, path: string): Document => {
  const bytes = readSource(root, path)
  const text = new TextDecoder().decode(bytes)
  if (text.includes("\0") || !isUtf8(bytes)) throw notUtf8()
  if (!text.trim()) throw new SourceError("It is empty")
  if (/^\s*```/.test(text)) throw new SourceError("It starts with a Markdown fence (```). Remove it")
  const { value, lineOf } = /\.ya?ml$/i.test(path) ? readYaml(text.replace(/\r\n?/g, "\n")) : readJson(text)
  checkDepth(value)
  const file = repositoryPath(root, path)
  const nearest = (path: Path): number => (path.length > 0 ? (lineOf(path) ?? nearest(path.slice(0, -1))) : 1)
  return { file, value, at: (path) => `${file}:${nearest(path)}` }
}
