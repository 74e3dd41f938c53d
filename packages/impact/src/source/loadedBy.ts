import type { Node } from "oxc-parser"
import type { Import } from "./ModuleOutline.ts"
import { dottedName, stringValue, unwrap } from "./syntax.ts"

export type Load = Pick<Import, "specifier"> & { readonly kind: "require" | "lazy" | "glob" }

/** A computed specifier as a glob. One with no readable beginning is taken to stay below the module's folder. */
const asGlob = (wrapped: Node): string => {
  const node = unwrap(wrapped)
  if (node.type === "BinaryExpression") return asGlob(node.left)
  const head = node.type === "TemplateLiteral" ? node.quasis[0]?.value.cooked : stringValue(node)
  return `${head?.slice(0, head.lastIndexOf("/") + 1) || "./"}**`
}

const loadOf = (kind: Load["kind"], source: Node): Array<Load> => {
  const specifier = stringValue(source)
  return [specifier === undefined ? { kind: "glob", specifier: asGlob(source) } : { kind, specifier }]
}

/** The modules that an expression loads: `import()`, `require()`, bundlers' globs, and workers' URLs. */
export const loadedBy = (node: Node): Array<Load> => {
  if (node.type === "ImportExpression") return loadOf("lazy", node.source)
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return []
  const [first, second] = node.arguments
  if (!first) return []
  switch (dottedName(node.callee)) {
    case "require":
      return loadOf("require", first)
    case "require.context":
    case "import.meta.webpackContext":
      return [{ kind: "glob", specifier: `${stringValue(first)?.replace(/\/$/, "") ?? "."}/**` }]
    case "import.meta.glob":
    case "import.meta.globEager":
      return (first.type === "ArrayExpression" ? first.elements : [first])
        .flatMap((pattern) => stringValue(pattern) ?? [])
        .filter((specifier) => !specifier.startsWith("!"))
        .map((specifier) => ({ kind: "glob", specifier }))
    case "URL": {
      const isFile = second && dottedName(second) === "import.meta.url" && /\.\w+$/.test(stringValue(first) ?? ".x")
      return isFile && first.type !== "Identifier" && first.type !== "MemberExpression" ? loadOf("lazy", first) : []
    }
    default:
      return []
  }
}
