import { append } from "@vera/core/plain"
import type { Node } from "oxc-parser"
import { descendants, keyOf } from "./scriptTree.ts"
import { unwrap } from "./syntax.ts"

export const propertyOf = (object: Node | undefined, name: string | undefined): Node | undefined => {
  if (object?.type === "TSEnumDeclaration")
    return object.body.members.find(({ id }) => id.type === "Identifier" && id.name === name)?.initializer ?? undefined
  const members =
    object?.type === "ObjectExpression"
      ? object.properties
      : object?.type === "ClassDeclaration"
        ? object.body.body.filter((it) => it.type === "PropertyDefinition" && it.static)
        : []
  const found = members.findLast((one) => keyOf(one) === name)
  return found?.type === "Property" || found?.type === "PropertyDefinition" ? (found.value ?? undefined) : undefined
}

/**
 * Follows a file's constants, class fields, enums and their members. What it cannot follow comes back as it is, and an
 * imported name as its specifier.
 *
 * @param nodes All of the file's, outer ones first.
 */
export const constantFinder = (nodes: ReadonlyArray<Node>): ((node: Node) => Node) => {
  const scopes = new Map<string, Array<{ value: Node | undefined; scope: Node }>>()
  const declare = (name: string | undefined, value: Node | undefined, scope: Node) => {
    if (name) append(scopes, name, { value, scope })
  }
  for (const scope of nodes) {
    const statements =
      scope.type === "Program" || scope.type === "BlockStatement" || scope.type === "ClassBody" ? scope.body : []
    for (const statement of statements) {
      const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement
      if (node?.type === "PropertyDefinition") declare(`this.${keyOf(node)}`, node.value ?? undefined, scope)
      if (node?.type === "TSEnumDeclaration" || node?.type === "ClassDeclaration") declare(node.id?.name, node, scope)
      if (node?.type === "ImportDeclaration") for (const it of node.specifiers) declare(it.local.name, it, scope)
      if (node?.type !== "VariableDeclaration") continue
      for (const { id, init } of node.declarations) {
        if (id.type === "Identifier") declare(id.name, (node.kind === "const" && init) || undefined, scope)
      }
    }
    const parameters =
      "params" in scope && Array.isArray(scope.params)
        ? scope.params
        : scope.type === "ForOfStatement"
          ? [scope.left]
          : []
    for (const node of parameters.flatMap((parameter) => descendants(parameter))) {
      if (node.type === "Identifier") declare(node.name, undefined, scope)
    }
  }

  const following = new Set<Node>()
  const resolve = (wrapped: Node): Node => {
    const node = unwrap(wrapped)
    const isField = node.type === "MemberExpression" && node.object.type === "ThisExpression"
    const name = node.type === "Identifier" ? node.name : isField ? `this.${keyOf(node)}` : ""
    const declared = scopes.get(name)?.findLast(({ scope }) => scope.start <= node.start && node.end <= scope.end)
    const value =
      node.type === "MemberExpression" && !isField ? propertyOf(resolve(node.object), keyOf(node)) : declared?.value
    if (!value || following.has(value)) return node
    following.add(value)
    const resolved = resolve(value)
    following.delete(value)
    return resolved
  }
  return resolve
}
