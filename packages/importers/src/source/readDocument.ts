import { readFileSync, realpathSync, statSync } from "node:fs"
import { isOwnPath, parseJson as parseJsonTree, repositoryPath } from "@vera/catalog"
import { offsetAt, parseContent, parseYaml, plainValue } from "@vera/catalog/steps"
import * as Predicate from "effect/Predicate"
import { lineFinder } from "./lineFinder.ts"
import { parseJson } from "./loose.ts"
import { cutShort, maxDepth, SourceError } from "./SourceError.ts"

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

const isTooDeep = (value: unknown, depth = 0): boolean =>
  depth > maxDepth || (Predicate.isObject(value) && Object.values(value).some((it) => isTooDeep(it, depth + 1)))

/** Reads JSON, or YAML if the file is named so. It throws a `SourceError`, or the file system's error. */
export const readDocument = (root: string, path: string): Document => {
  const file = repositoryPath(root, path)
  const bytes = readSource(root, path)
  const isYaml = /\.ya?ml$/i.test(path)
  // Only aliases make more values than there are bytes.
  const limits = { bytes: maxBytes, depth: maxDepth, values: bytes.length + 200_000 }
  const { text, problems } = parseContent(
    file,
    bytes,
    (name, text) => ({ name, text, root: undefined, problems: [] }),
    limits
  )
  if (problems[0]) throw new SourceError(problems[0].message.replace(/\.$/, ""))
  const lineAt = lineFinder(text)
  // Positions take ten times as long as `JSON.parse`, so they are read only once a line is asked for.
  let parsed: ReturnType<typeof parseYaml> | undefined
  const tree = () => (parsed ??= (isYaml ? parseYaml : parseJsonTree)(file, text, limits))
  const at = (path: Path) => `${file}:${lineAt(offsetAt(tree(), path.map(String)) ?? 0)}`
  const quick = isYaml ? undefined : parseJson(text)
  if (quick !== undefined && !isTooDeep(quick)) return { file, value: quick, at }
  const {
    root: node,
    problems: [problem]
  } = tree()
  if (node) return { file, value: plainValue(node), at }
  const line = lineAt(problem?.offset ?? 0)
  const isOpen =
    !isYaml && /^\s*\{/.test(text) && (!text.trimEnd().endsWith("}") || (problem?.offset ?? 0) >= text.trimEnd().length)
  throw isOpen ? cutShort(line) : new SourceError(`${problem?.message}`.replace(/\.$/, ""), line)
}
