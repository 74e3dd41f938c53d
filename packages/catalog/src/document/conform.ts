import { nearestName } from "@vera/core"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type * as AST from "effect/SchemaAST"
import { childOf, type Entry, type Node, type Path, type Problem } from "./Document.ts"
import { alternatives, baseOf, shapeOf, shapeOfNode, type Tagged, taggedMembers } from "./shapes.ts"

/** Names that people know from elsewhere, in lower case, each with those that may be meant here. */
export type Synonyms = ReadonlyMap<string, ReadonlyArray<string>>

const anything = Schema.Unknown.ast
const booleans = new Map(Object.entries({ yes: true, on: true, no: false, off: false }))

const nameOf = (path: Path) =>
  path.length === 0
    ? "It"
    : `"${path.map((key, at) => (typeof key === "number" ? `[${key}]` : at > 0 ? `.${key}` : key)).join("")}"`

/** What YAML without quotes means, given what may stand in its place. */
const retyped = (node: Node, accepted: ReadonlyArray<string>, path: Path): Node => {
  const { written } = node
  if (!written) return node
  const scalar = (value: unknown): Node => ({ kind: "scalar", offset: node.offset, value })
  const takesText = accepted.includes("text") || accepted.includes("anything")
  if (accepted.includes(shapeOfNode(node)) || accepted.includes("anything")) {
    // A price typed as 1.50 must not be looked for on a page as 1.5.
    const isAltered = node.kind === "scalar" && node.value !== null && `${node.value}` !== written
    return isAltered && takesText && !path.includes("json") ? scalar(written) : node
  }
  // A list where text belongs is a mistake, unless it is a selector such as [type=submit].
  if (takesText && (node.kind === "scalar" || /^(css|selector)$/.test(`${path.at(-1)}`))) return scalar(written)
  const truth = accepted.includes("true or false") ? booleans.get(written.toLowerCase()) : undefined
  return truth === undefined ? node : scalar(truth)
}

/**
 * Walks a tree along a schema and finds all that is wrong with it, where a decoder would give up on a union or quote
 * values. `value` is the tree as the schema wants it; it is fit to decode only if there are no problems.
 */
export const conform = (schema: Schema.Schema.Any, root: Node, synonyms: Synonyms = new Map()) => {
  const problems: Array<Problem> = []
  const report = (path: Path, offset: number | undefined, what: string): undefined =>
    void problems.push({ path, offset, message: `${nameOf(path)} ${what}` })

  /** A wrong name is repeated only if it is close to a right one, or a plain word: a stray value may be a secret. */
  const unknownName = (noun: string, given: unknown, known: ReadonlyArray<string>, isWord = true) => {
    const name = `${given}`
    const meant = synonyms.get(name.toLowerCase())?.find((it) => known.includes(it)) ?? nearestName(name, known)
    const shown = meant || (isWord && /^[a-z][a-zA-Z]{0,23}$/.test(name)) ? ` ${JSON.stringify(name)}` : ""
    const advice = meant ? `Did you mean "${meant}"?` : `Choose from: ${known.join(", ")}.`
    return { meant, what: `has an unknown ${noun}${shown}. ${advice}` }
  }

  const visitTagged = ({ key, members }: Tagged, node: Node, path: Path) => {
    const tag = childOf(node, key)
    const names = [...members.keys()]
    if (tag?.kind !== "scalar") return report(path, node.offset, `needs "${key}", one of: ${names.join(", ")}.`)
    const member = members.get(`${tag.value}`)
    if (member) return visit(member, node, path)
    const { meant, what } = unknownName(key, tag.value, names)
    report(path, tag.offset, what)
    // The other fields are checked against what was probably meant, so that one round of edits mends them all.
    const probable = members.get(meant ?? "")
    if (!probable || node.kind !== "object") return undefined
    const mend = (entry: Entry): Entry => (entry.key === key ? { key, node: { kind: "scalar", value: meant } } : entry)
    return visit(probable, { ...node, entries: node.entries.map(mend) }, path)
  }

  const visitObject = (ast: AST.AST, entries: ReadonlyArray<Entry>, offset: number | undefined, path: Path) => {
    const fields = ast._tag === "TypeLiteral" ? ast.propertySignatures : []
    const others = ast._tag === "TypeLiteral" ? ast.indexSignatures[0]?.type : anything
    const values = new Map<string, unknown>()
    const misspelt = new Set<string | undefined>()
    for (const { key, offset, node } of entries) {
      const type = fields.find((it) => it.name === key)?.type ?? others
      if (values.has(key)) report([...path, key], offset, "is given twice. Remove one.")
      else if (type) values.set(key, visit(type, node, [...path, key]))
      else {
        const names = fields.map((it) => String(it.name))
        const { meant, what } = unknownName("field", key, names, node.written !== "")
        misspelt.add(meant)
        report(path, offset, what)
      }
    }
    for (const name of fields.flatMap((it) => (it.isOptional ? [] : String(it.name))))
      if (!values.has(name) && !misspelt.has(name)) report(path, offset, `needs the field "${name}".`)
    return Object.fromEntries(values)
  }

  const visitShape = (ast: AST.AST, node: Node, path: Path): unknown => {
    if (node.kind === "scalar") return node.value
    if (node.kind === "object") return visitObject(ast, node.entries, node.offset, path)
    const item = (ast._tag === "TupleType" && ast.rest[0]?.type) || anything
    return node.items.map((it, index) => visit(item, it, [...path, index]))
  }

  const refine = (ast: AST.AST, value: unknown, node: Node, path: Path) => {
    const result = ParseResult.decodeUnknownEither(Schema.make(ast))(value)
    if (Either.isRight(result)) return
    const said = ParseResult.ArrayFormatter.formatIssueSync(result.left)[0]?.message ?? "is not valid"
    report(path, node.offset, `${said.replace(/, actual [\s\S]*/, "").replace(/^Expected/, "must be")}.`)
  }

  const visit = (ast: AST.AST, given: Node, path: Path): unknown => {
    const members = alternatives(ast)
    const accepted = members.map(shapeOf)
    if (given.written === "" && !accepted.includes("anything"))
      return report(path, given.offset, `has no value.${accepted.includes("text") ? ' For no text, write "".' : ""}`)
    const node = retyped(given, accepted, path)
    const shape = shapeOfNode(node)
    const tagged = shape === "an object" ? taggedMembers(ast) : undefined
    if (tagged) return visitTagged(tagged, node, path)
    const fitting = members.filter((_, at) => accepted[at] === shape || accepted[at] === "anything")
    const member = fitting.find((it) => it._tag !== "Literal" || (node.kind === "scalar" && it.literal === node.value))
    if (!member) {
      const choices = fitting.flatMap((it) => (it._tag === "Literal" ? `${it.literal}` : []))
      if (node.kind === "scalar" && choices.length > 0)
        return report(path, node.offset, unknownName("value", node.value, choices, false).what)
      const advice = node.kind === "scalar" && shape !== "null" && accepted.includes("text") ? " Put it in quotes." : ""
      return report(path, node.offset, `must be ${[...new Set(accepted)].join(" or ")}, not ${shape}.${advice}`)
    }
    const { length } = problems
    const value = visitShape(baseOf(member), node, path)
    if (member !== baseOf(member) && problems.length === length) refine(member, value, node, path)
    return value
  }

  return { value: visit(schema.ast, root, []), problems }
}
