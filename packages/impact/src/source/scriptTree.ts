import { type Node, type Program, parseSync, visitorKeys } from "oxc-parser"

/** Throws when the text cannot be parsed. */
export const parseScript = (path: string, text: string): Program => {
  const lang = /\.[cm]?js$/.test(path) ? "jsx" : undefined
  const sourceType = /\.c[jt]s$/.test(path) ? "commonjs" : "unambiguous"
  const { program, errors } = parseSync(path, text, { lang, sourceType, preserveParens: false })
  if (errors[0]) throw new Error(`${path} has a syntax error.`)
  return program
}

export const childrenOf = (node: Node): Node[] =>
  (visitorKeys[node.type] ?? []).flatMap((key) => Reflect.get(node, key) ?? []).filter(Boolean)

export const descendants = (root: Node): Node[] => {
  const all = [root]
  for (const node of all) for (const child of childrenOf(node)) all.push(child)
  return all
}

/** The name of a member or property, unless it is computed at run time. */
export const keyOf = (node: Node): string | undefined => {
  if (node.type !== "MemberExpression" && node.type !== "Property" && node.type !== "PropertyDefinition")
    return undefined
  const key = node.type === "MemberExpression" ? node.property : node.key
  if (key.type === "Literal") return String(key.value)
  return !node.computed && (key.type === "Identifier" || key.type === "PrivateIdentifier") ? key.name : undefined
}

/** The text of a string expression, with `other` giving that of each part that is no literal. */
export const textOf = (node: Node, other: (part: Node) => string): string => {
  if (node.type === "Literal" && typeof node.value === "string") return node.value
  if (node.type === "BinaryExpression" && node.operator === "+")
    return textOf(node.left, other) + textOf(node.right, other)
  if (node.type !== "TemplateLiteral") return other(node)
  const parts = node.expressions.map((part) => textOf(part, other))
  return node.quasis.map(({ value }, i) => (value.cooked ?? "") + (parts[i] ?? "")).join("")
}
