import type { SyntaxNode } from "@lezer/common"
import { parser } from "@lezer/python"
import { digest } from "../digest.ts"

export interface PythonNode {
  readonly type: string
  readonly text: string
  readonly children: PythonNode[]
}

const lists = /^(ArgList|ParamList|ArrayExpression|DictionaryExpression|SetExpression|ImportStatement)$/

const convert = (node: SyntaxNode, source: string): PythonNode => {
  if (node.type.isError) throw new Error("The Python file has a syntax error.")
  const children: PythonNode[] = []
  let end = node.from
  // The tree leaves out some tokens, such as the `*` of an import.
  const addGap = (to: number) => {
    const gap = /String$/.test(node.name) ? "" : source.slice(end, to).replace(/\\\n|\s/g, "")
    if (gap) children.push({ type: gap, text: gap, children: [] })
  }
  for (let child = node.firstChild; child; child = child.nextSibling) {
    addGap(child.from)
    if (child.name !== "Comment") children.push(convert(child, source))
    end = child.to
  }
  if (node.firstChild) addGap(node.to)
  if (lists.test(node.name) && children.at(-2)?.type === "," && /^[)\]}]$/.test(children.at(-1)?.type ?? ""))
    children.splice(-2, 1)
  if (node.name === "ParenthesizedExpression" && children.length === 3 && children[1]) return children[1]
  return { type: node.name, text: source.slice(node.from, node.to), children }
}

/** The syntax tree without comments, redundant brackets and trailing commas. Throws on a syntax error. */
export const parsePython = (text: string): PythonNode => convert(parser.parse(`${text}\n`).topNode, `${text}\n`)

export const hashOf = (root: PythonNode, holes: ReadonlySet<PythonNode>): string => {
  const print = (node: PythonNode): unknown => {
    if (node !== root && holes.has(node)) return 0
    if (/String$/.test(node.type)) return node.text.replace(/^(\w*)'([^'"]*)'$/, '$1"$2"')
    return node.children.length > 0 || node.type === "Script" ? [node.type, ...node.children.map(print)] : node.text
  }
  return digest(JSON.stringify(print(root)))
}

/** The value of a string literal that has no escapes to interpret. */
export const stringOf = (node: PythonNode | undefined): string | undefined => {
  const [, raw, , value] = (node?.type === "String" && /^(?:(r)|u)?("""|'''|"|')(.*)\2$/is.exec(node.text)) || []
  return raw || !value?.includes("\\") ? value : undefined
}

/** Splits nodes at their commas, leaving out brackets. */
export const itemsOf = (nodes: readonly PythonNode[]): PythonNode[][] => {
  const items: PythonNode[][] = [[]]
  for (const node of nodes) {
    if (node.type === ",") items.push([])
    else if (!/^[()[\]]$/.test(node.type)) items.at(-1)?.push(node)
  }
  return items.filter((item) => item.length > 0)
}

export const argumentsOf = (list: PythonNode | undefined) => {
  const items = itemsOf(list?.children ?? [])
  const positional = items.filter((item) => item.length === 1).flat()
  return {
    /** By name, or else by position. */
    get: (name: string, position = -1): PythonNode | undefined =>
      items.find((item) => item[0]?.text === name && item[1]?.text === "=")?.[2] ?? positional[position],
    hasSpread: items.some((item) => item[0]?.text.startsWith("*"))
  }
}
