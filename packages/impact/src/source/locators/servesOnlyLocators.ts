import type { Node } from "oxc-parser"
import { keyOf } from "../scriptTree.ts"
import { unwrap } from "../syntax.ts"
import type { Script, Scripts, Written } from "./Scripts.ts"
import { isGetBy, takesSelector, takesSelectorAndValue } from "./spelling.ts"

/** The children of a node that make a locator, or that only declare or pass on a name. */
const harmlessIn = (node: Node): ReadonlyArray<Node | null | undefined> => {
  switch (node.type) {
    case "VariableDeclarator":
      return [node.id, node.init]
    case "MemberExpression":
      return node.computed ? [] : [node.property]
    case "Property":
    case "PropertyDefinition":
      return node.computed ? [] : [node.key]
    case "ImportSpecifier":
      return [node.imported, node.local]
    case "ImportDefaultSpecifier":
      return [node.local]
    case "ExportSpecifier":
      return [node.local, node.exported]
    case "CallExpression": {
      const [method = "", first, second] = [keyOf(unwrap(node.callee)), ...node.arguments]
      const options = second?.type === "ObjectExpression" ? second.properties : undefined
      if (isGetBy(method)) return [first, ...(options ?? []).map((it) => (it.type === "Property" ? it.value : null))]
      // `page.fill(selector, value)` against `locator.fill(value, options)`.
      return takesSelector.test(method) || (takesSelectorAndValue.test(method) && second && !options) ? [first] : []
    }
    default:
      return []
  }
}

const nameOf = ({ script, node }: Written) => {
  const owner = script.nodes.findLast(
    (it) => it.start < node.start && node.end <= it.end && ("id" in it || "key" in it)
  )
  return owner && "id" in owner && owner.id?.type === "Identifier" ? owner.id.name : owner && keyOf(owner)
}

const verdicts = new WeakMap<Node, boolean>()

/** Whether locators are all that read a constant. Any other reader may type it, or expect it. */
export const servesOnlyLocators = (scripts: Scripts, constant: Written): boolean => {
  const hasOtherReader = (script: Script) => {
    const harmless = new Set(script.nodes.flatMap(harmlessIn).map((it) => it && unwrap(it)))
    return script.nodes.some(
      (node) =>
        (node.type === "Identifier" || node.type === "MemberExpression") &&
        !harmless.has(node) &&
        scripts.follow({ script, node }).node === constant.node
    )
  }
  const name = nameOf(constant)
  const verdict =
    verdicts.get(constant.node) ??
    (name !== undefined && ![constant.script, ...scripts.mentioning(name)].some(hasOtherReader))
  verdicts.set(constant.node, verdict)
  return verdict
}
