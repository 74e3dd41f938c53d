import type { Node } from "oxc-parser"
import { rootOf, type StatementUnit } from "./ModuleOutline.ts"
import { dottedName, isErased, isFunction, leadingName, unwrap } from "./syntax.ts"

/** Calls that only wrap or copy their arguments. Any other call at load time may register something, or throw. */
const pureCall =
  /^(Object\.(freeze|seal)|Math\.\w+|Symbol(\.for)?|Number|String|Boolean|Date|Error|(Weak)?(Map|Set)|require|(React\.)?(memo|forwardRef|lazy|createContext)|dynamic|define(Async)?Component|defineStore|ref|shallowRef|reactive|computed|markRaw|writable|readable)$/
const alwaysDefined = /^(import\.meta(\.env)?|process\.env|Math|Number|Symbol|globalThis)\.[^.]+$/

/** What a top-level statement does as its module loads, besides binding names. */
export const loadBehaviour = (statement: Node): Pick<StatementUnit, "hasEffect" | "dereferences"> => {
  const dereferences = new Set<string>()

  const canDereference = (wrapped: Node): boolean => {
    const node = unwrap(wrapped)
    if (node.type === "Identifier") return Boolean(dereferences.add(node.name))
    const isRequire = node.type === "CallExpression" && dottedName(node.callee) === "require"
    return (isRequire || node.type === "ArrayExpression" || node.type === "ObjectExpression") && isPure(node)
  }

  const allPure = (nodes: ReadonlyArray<Node | null | undefined>) => nodes.every((node) => !node || isPure(node))

  const isPure = (wrapped: Node): boolean => {
    const node = unwrap(wrapped)
    if (isFunction(node) || isErased(node)) return true
    switch (node.type) {
      case "Literal":
      case "Identifier":
      case "PrivateIdentifier":
      case "JSXText":
        return true
      case "TemplateLiteral":
        return allPure(node.expressions)
      case "TaggedTemplateExpression":
        return rootOf(leadingName(node.tag) ?? "") === "styled" && isPure(node.quasi)
      case "ArrayExpression":
        return allPure(node.elements)
      case "ObjectExpression":
        return allPure(node.properties)
      case "Property":
        return allPure([node.key, node.value])
      case "SpreadElement":
        return canDereference(node.argument)
      case "UnaryExpression":
        return node.operator !== "delete" && isPure(node.argument)
      case "BinaryExpression":
        return node.operator !== "in" && node.operator !== "instanceof" && allPure([node.left, node.right])
      case "LogicalExpression":
        return allPure([node.left, node.right])
      case "ConditionalExpression":
        return allPure([node.test, node.consequent, node.alternate])
      case "MemberExpression":
        return alwaysDefined.test(dottedName(node) ?? "") || (canDereference(node.object) && isPure(node.property))
      case "CallExpression":
      case "NewExpression":
        return pureCall.test(dottedName(node.callee) ?? "") && allPure(node.arguments)
      case "JSXElement":
        return allPure([...node.openingElement.attributes, ...node.children])
      case "JSXAttribute":
        return allPure([node.value])
      case "JSXExpressionContainer":
        return isPure(node.expression)
      case "ClassDeclaration":
      case "ClassExpression":
        return (
          !node.decorators.length && (!node.superClass || canDereference(node.superClass)) && allPure(node.body.body)
        )
      case "MethodDefinition":
      case "PropertyDefinition":
      case "AccessorProperty":
        return !node.decorators.length && allPure([node.key, node.static ? node.value : null])
      case "TSEnumDeclaration":
        return allPure(node.body.members.map((member) => member.initializer))
      case "VariableDeclarator":
        if (!node.init || node.id.type === "Identifier") return allPure([node.init])
        return (
          node.id.type === "ObjectPattern" &&
          node.id.properties.every((it) => it.type === "Property" && it.value.type === "Identifier") &&
          canDereference(node.init)
        )
      default:
        return false
    }
  }

  return { hasEffect: !isPure(statement), dereferences: [...dereferences] }
}

export const bindsOf = (statement: Node): StatementUnit["binds"] => {
  if (statement.type === "VariableDeclarator")
    return statement.init && statement.id.type === "Identifier" ? bindsOf(statement.init) : "unknown"
  const node = unwrap(statement)
  if (isFunction(node)) return "function"
  if (node.type === "Literal") return node.raw === "null" ? "unknown" : "literal"
  return /^(Class|TSEnum|Object|Array|New|TemplateLiteral)/.test(node.type) ? "literal" : "unknown"
}
