import { childOf, type Document, type Entry, type Node, type Path } from "./Document.ts"
import type { Parser } from "./readDocument.ts"

type Fields = Readonly<Record<string, unknown>>
type ObjectNode = Extract<Node, { readonly kind: "object" }>

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null
const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)
const replace = (text: string, start = 0, end = start, part = "") => text.slice(0, start) + part + text.slice(end)

/** A value as the file around it would have it. `like` is the first character of the value that it replaces. */
const spell = (value: unknown, isJson: boolean, like = ""): string => {
  if (isFields(value))
    return `{ ${Object.entries(value)
      .map((it) => spellEntry(it, isJson))
      .join(", ")} }`
  if (typeof value !== "string" || isJson || like === '"') return JSON.stringify(value)
  if (like === "'" && !/\p{Cc}/u.test(value)) return `'${value.replaceAll("'", "''")}'`
  const isPlain = /^\p{L}([\p{L}\p{N} _./-]|\{\{[\w.]+\}\})*(?<! )$/u.test(value) && !/^(true|false|null)$/i.test(value)
  return isPlain ? value : JSON.stringify(value)
}

const spellEntry = ([key, value]: readonly [string, unknown], isJson: boolean): string =>
  `${isJson ? JSON.stringify(key) : key}: ${spell(value, isJson)}`

const remove = (text: string, { offset = 0, node: { end = offset } }: Entry) => {
  const comma = /^[ \t]*,[ \t]*/.exec(text.slice(end))?.[0] ?? ""
  const [before, after] = [text.slice(0, offset), text.slice(end + comma.length)]
  // The last of a list takes the comma before it along.
  const joint = comma ? undefined : /,\s*$/.exec(before.slice(-200))?.[0]
  const line = /^[ \t]*(\r|\n|$)/.test(after) ? /(\r\n|\r|\n)[ \t]*$/.exec(before.slice(-200))?.[0] : undefined
  return before.slice(0, before.length - (joint ?? line ?? "").length) + after
}

/** Puts entries in place of `anchor`, or after it, each on its own line if that is how the object is laid out. */
const insert = (text: string, object: ObjectNode, anchor: Entry, added: Fields, isInPlace: boolean) => {
  const { offset = 0, node } = anchor
  const isFlow = text[object.offset ?? 0] === "{"
  const ownLine = /(\r\n|\r|\n)[ \t]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0]
  const joint = isFlow ? `,${ownLine ?? " "}` : (ownLine ?? "")
  const entries = Object.entries(added).map((it) => spellEntry(it, text[offset] === '"'))
  return isInPlace
    ? replace(text, offset, node.end, entries.join(joint))
    : replace(text, node.end, node.end, joint + entries.join(joint))
}

/**
 * The text with the object at `path` turned from one value into another. Only the fields that differ are touched, so
 * comments, quotes and line ends stay. Read the result back: an alias or a merge can make it mean something else.
 */
export const editValue = (document: Document, parse: Parser, path: Path, from: unknown, to: unknown): string => {
  let { text } = document
  const nodeAt = (at: Path) => at.reduce(childOf, parse(document.name, text).root)
  const edit = (at: Path, old: unknown, next: unknown, isJson: boolean) => {
    const node = nodeAt(at)
    if (!node || isSame(old, next)) return
    if (node.kind !== "object" || !isFields(old) || !isFields(next)) {
      text = replace(text, node.offset, node.end, spell(next, isJson, text[node.offset ?? 0]))
      return
    }
    const isQuoted = text[node.entries[0]?.offset ?? 0] === '"'
    const [kept, [replaced, ...dropped]] = [
      Object.keys(old).filter((key) => next[key] !== undefined),
      Object.keys(old).filter((key) => next[key] === undefined)
    ]
    const added = Object.entries(next).filter(([key, value]) => value !== undefined && old[key] === undefined)
    const withEntry = (pick: (entry: Entry) => boolean, change: (entry: Entry, object: ObjectNode) => string) => {
      const object = nodeAt(at)
      const entry = object?.kind === "object" && object.entries.findLast(pick)
      if (entry) text = change(entry, object)
    }
    for (const key of kept) edit([...at, key], old[key], next[key], isQuoted)
    for (const key of added.length > 0 || !replaced ? dropped : [replaced, ...dropped])
      withEntry(
        (it) => it.key === key,
        (entry) => remove(text, entry)
      )
    if (added.length > 0)
      withEntry(
        (it) => (replaced ? it.key === replaced : it.node.kind === "scalar"),
        (entry, object) => insert(text, object, entry, Object.fromEntries(added), replaced !== undefined)
      )
  }
  edit(path, from, to, false)
  return text
}
