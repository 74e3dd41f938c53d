import type { Node } from "oxc-parser"
import { isComponent } from "../fileKinds.ts"
import { parse } from "../source/outlineModule.ts"
import { childrenOf, descendants, keyOf } from "../source/scriptTree.ts"
import { splitComponent } from "../source/splitComponent.ts"
import { dottedName, isErased, isFunction, stringValue } from "../source/syntax.ts"
import { insertion, type Site } from "./Fault.ts"

// `Date.now()` is always true, and no type checker or minifier can tell: the code after it stays in the build.
export const throwing = 'if (Date.now()) throw new Error("Planted fault");'
export const blankingPage = 'Reflect.get(globalThis, "document")?.body?.remove();'

const programOf = (path: string, text: string) =>
  parse(path, text, isComponent(path) ? splitComponent(path, text) : undefined).program

const isDirective = (node: Node) => node.type === "ExpressionStatement" && Boolean(node.directive)

const replacing = ({ start, end }: Node, text: string, change: string): Site => ({ start, end, text, change })

/** The functions under a node, each with the name that it is known by, if any. */
const functionsIn = (root: Node) =>
  descendants(root).flatMap((parent) =>
    childrenOf(parent)
      .filter(isFunction)
      .map((node) => {
        const holder =
          parent.type === "VariableDeclarator"
            ? parent.id
            : parent.type === "AssignmentExpression"
              ? parent.left
              : parent.type === "MethodDefinition"
                ? parent.key
                : undefined
        const held = holder ? dottedName(holder)?.split(".").at(-1) : keyOf(parent)
        return { node, name: held ?? node.id?.name }
      })
  )

/** Makes a function throw when it is called. `isWanted` picks functions by name. */
export const throwSites = (path: string, text: string, isWanted = (_name: string | undefined) => true): Array<Site> =>
  functionsIn(programOf(path, text)).flatMap(({ node: { body }, name }) => {
    if (!body || !isWanted(name)) return []
    const change = `${name ?? "a function"} throws`
    if (body.type !== "BlockStatement")
      return replacing(body, `((() => { ${throwing} })(), ${text.slice(body.start, body.end)})`, change)
    const first = body.body.find((it) => !isDirective(it))
    return first ? insertion(first.start, throwing, change) : []
  })

/** Faults that leave a function running, and change its outcome. */
export const logicSites = (path: string, text: string): Array<Site> => {
  const inside = new Set(functionsIn(programOf(path, text)).flatMap(({ node }) => descendants(node)))
  return [...inside].flatMap((node) => {
    if (node.type === "IfStatement" || node.type === "ConditionalExpression")
      return replacing(node.test, `!(${text.slice(node.test.start, node.test.end)})`, "a condition is negated")
    if (node.type !== "BinaryExpression" || !/^[-*/]$/.test(node.operator)) return []
    return replacing(node, `(${text.slice(node.start, node.end)} + 7)`, "a calculation is off by 7")
  })
}

export const jsxSites = (path: string, text: string): Array<Site> =>
  descendants(programOf(path, text))
    .flatMap((node) => (node.type === "JSXElement" || node.type === "JSXFragment" ? node.children : []))
    .flatMap((child) => {
      if (child.type === "JSXText") return /\p{L}/u.test(child.value) ? replacing(child, "Fault", "a text differs") : []
      if (isErased(child) || child.type === "JSXSpreadChild") return []
      const shown = child.type === "JSXExpressionContainer" ? child.expression : child
      const source = text.slice(shown.start, shown.end)
      return replacing(child, `{Date.now() ? "" : (${source})}`, "a part of the view is not rendered")
    })

const otherValue = (value: unknown) =>
  typeof value === "string"
    ? '"fault"'
    : typeof value === "number"
      ? `${Number(value === 0)}`
      : typeof value === "boolean"
        ? `${!value}`
        : undefined

/** Constants, enum members, class fields and the entries of lists, outside every function. */
export const valueSites = (path: string, text: string): Array<Site> => {
  const visit = (node: Node, name: string | undefined): Array<Site> => {
    if (
      isFunction(node) ||
      isErased(node) ||
      /^(Import|TSTypeAnnotation|TSTypeParameter|TSLiteralType)/.test(node.type)
    )
      return []
    if (node.type === "CallExpression" && dottedName(node.callee) === "require") return []
    if (node.type === "Literal") {
      const other = otherValue(node.value)
      return name && other ? [replacing(node, other, `a value of ${name} differs`)] : []
    }
    if (node.type === "VariableDeclarator")
      return node.init ? visit(node.init, dottedName(node.id) ?? "a constant") : []
    if (node.type === "TSEnumMember") return node.initializer ? visit(node.initializer, dottedName(node.id)) : []
    if (node.type === "Property" || node.type === "PropertyDefinition")
      return node.value ? visit(node.value, name ?? keyOf(node)) : []
    const entries = node.type === "ArrayExpression" && name ? childrenOf(node) : []
    const dropped = entries.flatMap((entry, at) => {
      const end = entries[at + 1]?.start
      const isBare = end !== undefined && /^\s*,\s*$/.test(text.slice(entry.end, end))
      return isBare ? { start: entry.start, end, text: "", change: `an entry of ${name} is gone` } : []
    })
    const inner = node.type === "ExportDefaultDeclaration" ? "the default export" : name
    return [...dropped, ...childrenOf(node).flatMap((child) => visit(child, inner))]
  }
  return visit(programOf(path, text), undefined)
}

/** Puts a statement after the last one of a module. */
export const loadSite = (path: string, text: string, statement: string, change: string): Array<Site> =>
  programOf(path, text)
    .body.slice(-1)
    .map(({ end }) => insertion(end, `\n;${statement}\n`, change))

/** Puts a statement before the first one of a module that is no directive or import. */
export const startSite = (path: string, text: string, statement: string, change: string): Array<Site> =>
  programOf(path, text)
    .body.filter((node) => !isDirective(node) && node.type !== "ImportDeclaration")
    .slice(0, 1)
    .map(({ start }) => insertion(start, `${statement}\n`, change))

/** Takes away a statement that runs as the module loads. */
export const effectSites = (path: string, text: string): Array<Site> =>
  programOf(path, text).body.flatMap((node) => {
    if (node.type === "ImportDeclaration" && node.specifiers.length === 0)
      return replacing(node, "", "an import for effect is gone")
    if (node.type !== "ExpressionStatement" || node.expression.type !== "CallExpression") return []
    const callee = dottedName(node.expression.callee) ?? "a function"
    // A compiler's macro must stay at the top level.
    if (/^define[A-Z]/.test(callee)) return []
    return insertion(node.start, "if (!Date.now()) ", `${callee} is not called at load`)
  })

/** Paths that a route is declared with, or that a link or a request names. */
export const routeSites = (path: string, text: string): Array<Site> =>
  descendants(programOf(path, text))
    .flatMap((node): Node | [] => {
      if (node.type === "CallExpression") return node.arguments[0] ?? []
      if (node.type === "JSXAttribute") return node.value ?? []
      return node.type === "Property" && /^(path|href|to|url)$/.test(keyOf(node) ?? "") ? node.value : []
    })
    .filter((node) => /^\/\w/.test(stringValue(node) ?? "") && text[node.start + 1] === "/")
    .map((node) => insertion(node.start + 1, "/fault", "a route's path differs"))

const settings: ReadonlyArray<readonly [file: RegExp, within: string | undefined, setting: string]> = [
  [/playwright[^/]*$/, "use", "offline: true"],
  [/playwright[^/]*$/, "use", 'testIdAttribute: "data-fault"'],
  [/vite\.config[^/]*$/, undefined, 'define: { "document.getElementById": "String", fetch: "String" }'],
  [/next\.config[^/]*$/, undefined, 'assetPrefix: "data:fault"'],
  [/webpack[^/]*$/, "output", 'publicPath: "/fault/"']
]

/** Adds a setting, after any of the same name, to the config of a tool that Vera knows. */
export const settingSites = (path: string, text: string): Array<Site> => {
  const nodes = descendants(programOf(path, text))
  return settings.flatMap(([file, within, setting]) => {
    const candidates = within ? nodes.flatMap((it) => (keyOf(it) === within ? childrenOf(it) : [])) : nodes
    const [object] = candidates
      .filter((it) => it.type === "ObjectExpression")
      .sort((a, b) => (within ? 0 : b.end - b.start - (a.end - a.start)))
    if (!object || !file.test(path)) return []
    const last = object.properties.at(-1)
    return insertion(last?.end ?? object.start + 1, `${last ? "," : ""} ${setting}`, `it sets ${setting}`)
  })
}
