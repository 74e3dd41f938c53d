// What a schema accepts, in the terms of someone who writes JSON.
import type * as AST from "effect/SchemaAST"
import type { Node } from "./Document.ts"

const flattened = new WeakMap<AST.AST, ReadonlyArray<AST.AST>>()

/** The members of a union, at any depth; any other schema alone. */
export const alternatives = (ast: AST.AST): ReadonlyArray<AST.AST> => {
  const found =
    flattened.get(ast) ??
    (ast._tag === "Suspend"
      ? alternatives(ast.f())
      : ast._tag === "Union"
        ? ast.types.flatMap(alternatives).filter((it) => it._tag !== "UndefinedKeyword")
        : [ast])
  flattened.set(ast, found)
  return found
}

/** A schema without its refinements. */
export const baseOf = (ast: AST.AST): AST.AST =>
  ast._tag === "Refinement" || ast._tag === "Transformation" ? baseOf(ast.from) : ast

export type Shape = "text" | "a number" | "true or false" | "null" | "a list" | "an object" | "anything"

const shapeOfValue = (value: unknown): Shape =>
  typeof value === "string"
    ? "text"
    : typeof value === "number"
      ? "a number"
      : typeof value === "boolean"
        ? "true or false"
        : "null"

export const shapeOfNode = (node: Node): Shape =>
  node.kind === "scalar" ? shapeOfValue(node.value) : node.kind === "list" ? "a list" : "an object"

const shapes: Partial<Record<AST.AST["_tag"], Shape>> = {
  StringKeyword: "text",
  NumberKeyword: "a number",
  BooleanKeyword: "true or false",
  TupleType: "a list",
  TypeLiteral: "an object"
}

export const shapeOf = (ast: AST.AST): Shape => {
  const base = baseOf(ast)
  return base._tag === "Literal" ? shapeOfValue(base.literal) : (shapes[base._tag] ?? "anything")
}

export interface Tagged {
  /** The field that tells the objects apart. */
  readonly key: string
  readonly members: ReadonlyMap<string, AST.AST>
}

const tagged = new WeakMap<AST.AST, Tagged | undefined>()

/** The objects that a union accepts, by the constant that each has in its first field. */
export const taggedMembers = (ast: AST.AST): Tagged | undefined => {
  if (tagged.has(ast)) return tagged.get(ast)
  const objects = alternatives(ast).filter((it) => shapeOf(it) === "an object")
  const tags = objects.flatMap((member) => {
    const base = baseOf(member)
    const [first] = base._tag === "TypeLiteral" ? base.propertySignatures : []
    return first?.type._tag === "Literal" ? { key: String(first.name), tag: `${first.type.literal}`, member } : []
  })
  const key = tags[0]?.key
  const isTagged = key && objects.length > 1 && tags.filter((it) => it.key === key).length === objects.length
  tagged.set(ast, isTagged ? { key, members: new Map(tags.map((it) => [it.tag, it.member])) } : undefined)
  return tagged.get(ast)
}
