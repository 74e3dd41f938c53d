export type Path = ReadonlyArray<string | number>

interface Placed {
  /** In the text; absent for a value that came from no text. */
  readonly offset?: number | undefined
  readonly end?: number | undefined
  /** As typed, for YAML without quotes: only the schema can tell whether `007` or `[id=a]` was meant as text. */
  readonly written?: string | undefined
}

export interface Entry {
  readonly key: string
  readonly offset?: number | undefined
  readonly node: Node
}

/** A value of a JSON or YAML file, with where it stands. */
export type Node = Placed &
  (
    | { readonly kind: "scalar"; readonly value: unknown }
    | { readonly kind: "list"; readonly items: ReadonlyArray<Node> }
    | { readonly kind: "object"; readonly entries: ReadonlyArray<Entry> }
  )

/** Something wrong with a document. Its message is a sentence that quotes no value, which could be a secret. */
export interface Problem {
  readonly message: string
  readonly offset?: number | undefined
  readonly path?: Path | undefined
}

export interface Document {
  /** What messages call it. */
  readonly name: string
  readonly text: string
  /** Absent when the text cannot be parsed. */
  readonly root: Node | undefined
  readonly problems: ReadonlyArray<Problem>
}

export const limits = { bytes: 5 * 2 ** 20, depth: 64, values: 200_000 }
export type Limits = typeof limits

/** Thrown while a tree is built, to give up on it at once. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly offset?: number
  ) {
    super(message)
  }
}

export const tooDeep = ({ depth }: Limits) => `It is nested more than ${depth} levels deep.`

/** Gives a function to call for each value of one tree, which throws a `Refusal` past a limit. */
export const limiter = (most = limits) => {
  let count = 0
  return (depth: number, offset?: number): void => {
    if (depth > most.depth) throw new Refusal(tooDeep(most), offset)
    if (++count > most.values)
      throw new Refusal(`It holds more than ${most.values} values, counting each use of an alias. Split it.`)
  }
}

/** A document from a parser, which reports what it can go on from in `problems`, and throws what it cannot. */
export const toDocument = (
  name: string,
  text: string,
  build: (problems: Array<Problem>) => Node | undefined,
  most = limits
): Document => {
  const problems: Array<Problem> = []
  try {
    return { name, text, root: build(problems), problems }
  } catch (error) {
    // Parsers recurse, so thousands of levels overflow the stack before they can be counted.
    const refusal = error instanceof RangeError ? new Refusal(tooDeep(most)) : error
    if (!(refusal instanceof Refusal)) throw error
    return { name, text, root: undefined, problems: [{ message: refusal.message, offset: refusal.offset }] }
  }
}

/** A value that is already in memory, as a document without positions. */
export const documentOf = (value: unknown, name: string): Document => {
  const count = limiter()
  const toNode = (it: unknown, depth: number): Node => {
    count(depth)
    if (Array.isArray(it)) return { kind: "list", items: it.map((item) => toNode(item, depth + 1)) }
    if (typeof it !== "object" || it === null) return { kind: "scalar", value: it }
    const given = Object.entries(it).filter(([, inner]) => inner !== undefined)
    return { kind: "object", entries: given.map(([key, inner]) => ({ key, node: toNode(inner, depth + 1) })) }
  }
  return toDocument(name, "", () => toNode(value, 0))
}

/** What a tree holds, without its positions. Of a key that is given twice, the later counts. */
export const plainValue = (node: Node): unknown => {
  if (node.kind === "object") return Object.fromEntries(node.entries.map((it) => [it.key, plainValue(it.node)]))
  return node.kind === "list" ? node.items.map(plainValue) : node.value
}

export const childOf = (node: Node | undefined, key: string | number): Node | undefined => {
  if (node?.kind === "list") return node.items[Number(key)]
  return node?.kind === "object" ? node.entries.find((entry) => entry.key === key)?.node : undefined
}

/** The offset of what is at a path, or of the nearest thing around it. */
export const offsetAt = ({ root }: Document, path: Path): number | undefined => {
  let [node, offset] = [root, root?.offset]
  for (const key of path) {
    node = childOf(node, key)
    offset = node?.offset ?? offset
  }
  return offset
}

/** A scalar as text, as it was typed. */
export const scalarText = (node: Node | undefined): string | undefined =>
  node?.kind === "scalar" ? (node.written ?? `${node.value}`) : undefined
