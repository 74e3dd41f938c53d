import type { ArrowFunctionExpression, Function as FunctionNode, Node } from "oxc-parser"

/** The expression under casts, assertions and optional-chain wrappers. */
export const unwrap = (node: Node): Node => {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
    case "ChainExpression":
      return unwrap(node.expression)
    default:
      return node
  }
}

export const isTypeDeclaration = (node: Node): boolean =>
  node.type === "TSInterfaceDeclaration" || node.type === "TSTypeAliasDeclaration"

/** Compiles to nothing. */
export const isErased = (node: Node): boolean =>
  isTypeDeclaration(node) ||
  node.type === "TSDeclareFunction" ||
  node.type === "TSIndexSignature" ||
  node.type === "EmptyStatement" ||
  node.type.startsWith("TSAbstract") ||
  ("declare" in node && node.declare === true) ||
  (node.type === "MethodDefinition" && node.value.body === null) ||
  (node.type === "JSXExpressionContainer" && node.expression.type === "JSXEmptyExpression")

export const isFunction = (node: Node): node is FunctionNode | ArrowFunctionExpression =>
  node.type === "FunctionDeclaration" || node.type === "FunctionExpression" || node.type === "ArrowFunctionExpression"

export const stringValue = (node: Node | null | undefined): string | undefined => {
  const inner = node && unwrap(node)
  if (inner?.type === "Literal") return typeof inner.value === "string" ? inner.value : undefined
  if (inner?.type !== "TemplateLiteral" || inner.expressions.length > 0) return undefined
  return inner.quasis[0]?.value.cooked ?? undefined
}

/** The name of a property, when it is written out. */
export const keyName = (key: Node, isComputed: boolean): string | undefined => {
  if (key.type === "Literal") return `${key.value}`
  if (isComputed) return undefined
  return key.type === "PrivateIdentifier" ? `#${key.name}` : key.type === "Identifier" ? key.name : undefined
}

/** `a.b.c` for a chain of plain members, else undefined. */
export const dottedName = (wrapped: Node): string | undefined => {
  const node = unwrap(wrapped)
  if (node.type === "Identifier" || node.type === "JSXIdentifier") return node.name
  if (node.type === "ThisExpression") return "this"
  if (node.type === "MetaProperty") return `${node.meta.name}.${node.property.name}`
  if (node.type !== "MemberExpression" && node.type !== "JSXMemberExpression") return undefined
  const member = node.type === "MemberExpression" ? keyName(node.property, node.computed) : node.property.name
  const owner = member === undefined ? undefined : dottedName(node.object)
  return owner === undefined ? undefined : `${owner}.${member}`
}

/** The longest plain chain that an expression starts with: `a.b` for `a.b[i].c()`. */
export const leadingName = (wrapped: Node): string | undefined => {
  const node = unwrap(wrapped)
  const inner =
    node.type === "MemberExpression" ? node.object : node.type === "CallExpression" ? node.callee : undefined
  return dottedName(node) ?? (inner && leadingName(inner))
}

export const boundNames = (pattern: Node | null): Array<string> => {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name]
    case "ObjectPattern":
      return pattern.properties.flatMap((it) => boundNames(it.type === "Property" ? it.value : it))
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames)
    case "AssignmentPattern":
      return boundNames(pattern.left)
    case "RestElement":
      return boundNames(pattern.argument)
    case "TSParameterProperty":
      return boundNames(pattern.parameter)
    default:
      return []
  }
}
