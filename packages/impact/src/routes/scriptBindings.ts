import type { Node, Program } from "oxc-parser"
import { keyOf } from "../source/scriptTree.ts"
import { isFunction, unwrap } from "../source/syntax.ts"
import type { Reference, RouteOutline } from "./RouteOutline.ts"

const moduleReference = (specifier: string): Reference =>
  specifier.replace(/\.[cm]?[jt]sx?$/, "").replace(/^([@~$]\w*\/|#\/?)/, "")
const nameOf = (node: Node): string =>
  "name" in node ? String(node.name) : node.type === "Literal" ? String(node.value) : ""
const member = (outer: string, name: string) => (name === "default" ? outer : outer ? `${outer}/${name}` : name)

/**
 * Reads a script's imports, exports and top-level functions into the outline. Names are matched without regard to scope,
 * which can only find too many uses. `settled` holds the nodes that are no use of a name.
 */
export const scriptBindings = (program: Program, nodes: Node[], outline: RouteOutline) => {
  const imports = new Map<string, Reference>()
  const settled = new Set<Node>()
  const functions = new Map<Node, string>()

  const referenceOf = (wrapped: Node): Reference | undefined => {
    const node = unwrap(wrapped)
    if (node.type === "Identifier") return imports.get(node.name) ?? `#${node.name}`
    if (node.type === "MemberExpression") {
      const [object, key] = [referenceOf(node.object), keyOf(node)]
      if (object === "#module" && key === "exports") return "#exports"
      return object && key ? member(object, key) : undefined
    }
    const isRequire = node.type === "CallExpression" && nameOf(node.callee) === "require"
    const source = node.type === "ImportExpression" ? node.source : isRequire ? node.arguments[0] : undefined
    return source?.type === "Literal" ? moduleReference(String(source.value)) : undefined
  }

  const bind = (name: string, reference: Reference) => {
    const earlier = imports.get(name)
    if (earlier && earlier !== reference) outline.uses.push(earlier, reference)
    imports.set(name, reference)
  }
  const bindPattern = (pattern: Node, reference: Reference): void => {
    if (pattern.type === "Identifier") bind(pattern.name, reference)
    else if (pattern.type !== "ObjectPattern") outline.uses.push(reference)
    else {
      for (const property of pattern.properties) {
        const key = keyOf(property)
        if (key && property.type === "Property") bindPattern(property.value, member(reference, key))
        else outline.uses.push(reference)
      }
    }
  }
  const isRequired = (node: Node): boolean =>
    node.type === "MemberExpression"
      ? isRequired(node.object)
      : node.type === "CallExpression" && nameOf(node.callee) === "require"

  for (const node of nodes) {
    if (node.type === "ImportDeclaration") {
      const source = moduleReference(node.source.value)
      for (const one of node.specifiers)
        bind(one.local.name, member(source, one.type === "ImportSpecifier" ? nameOf(one.imported) : "default"))
      settled.add(node)
    } else if (node.type === "VariableDeclarator" && node.init && isRequired(node.init)) {
      const reference = referenceOf(node.init)
      if (!reference) continue
      bindPattern(node.id, reference)
      settled.add(node)
    }
  }

  const define = (name: string, wrapped: Node): void => {
    const value = unwrap(wrapped)
    const [inner] = value.type === "CallExpression" && isWrapper(value) ? value.arguments : [value]
    if (inner && isFunction(inner)) functions.set(inner, name)
    if (value.type !== "ObjectExpression") return
    for (const property of value.properties) {
      const key = keyOf(property)
      if (key && property.type === "Property") define(member(name, key), property.value)
    }
  }
  const isWrapper = (node: Node): boolean =>
    node.type === "CallExpression" &&
    node.arguments.length === 1 &&
    /async|catch|wrap/i.test(referenceOf(node.callee) ?? "")

  const exportValue = (exported: string, wrapped: Node): void => {
    const value = unwrap(wrapped)
    const reference = referenceOf(value)
    if (reference?.startsWith("#")) {
      outline.exports.push([exported, reference.slice(1)])
      settled.add(value)
    } else if (value.type === "ObjectExpression") {
      for (const property of value.properties) {
        const key = keyOf(property)
        if (key && property.type === "Property") exportValue(member(exported, key), property.value)
      }
    } else {
      const local = exported ? `exports/${exported}` : "exports"
      outline.exports.push([exported, local])
      define(local, value)
    }
  }

  const declare = (node: Node): string[] => {
    if (node.type === "FunctionDeclaration" && node.id) {
      settled.add(node.id)
      define(node.id.name, node)
      return [node.id.name]
    }
    if (node.type !== "VariableDeclaration") return []
    return node.declarations.flatMap(({ id, init }) => {
      if (id.type !== "Identifier" || !init) return []
      settled.add(id)
      define(id.name, init)
      return id.name
    })
  }

  for (const node of program.body) {
    if (node.type === "ExportAllDeclaration") outline.uses.push(moduleReference(node.source.value))
    else if (node.type === "ExportDefaultDeclaration") {
      const [name] = declare(node.declaration)
      if (name) outline.exports.push(["", name])
      else exportValue("", node.declaration)
    } else if (node.type === "ExportNamedDeclaration") {
      for (const name of node.declaration ? declare(node.declaration) : []) {
        outline.exports.push([name, name])
        if (imports.has(name)) outline.uses.push(imports.get(name) ?? "")
      }
      for (const { local, exported } of node.specifiers) {
        if (node.source) outline.uses.push(member(moduleReference(node.source.value), nameOf(local)))
        else exportValue(member("", nameOf(exported)), local)
        if (exported !== local) settled.add(exported)
      }
    } else if (node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression") {
      const exported = /^#exports(?:\/(.*))?$/.exec(referenceOf(node.expression.left) ?? "")
      if (!exported) continue
      settled.add(node.expression.left)
      exportValue(exported[1] ?? "", node.expression.right)
    } else declare(node)
  }
  // `exports.list()` in this file calls the local function that is exported as `list`.
  const localsOf = (use: Reference): Reference[] =>
    outline.exports
      .filter(([name]) => use === "#exports" || `${use}/`.startsWith(`#exports/${name}/`))
      .map(([, local]) => `#${local}`)
  return { referenceOf, localsOf, isWrapper, settled, functions }
}
