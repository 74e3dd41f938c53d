import { append } from "@vera/core/plain"
import { isNested, parentOf, patternOf } from "./patternOf.ts"
import type { Mark, PageNode } from "./readPage.ts"
import { withoutGenerated } from "./withoutGenerated.ts"

export type Marked = Mark & { readonly tag: string }

const cache = new WeakMap<PageNode, ReadonlyArray<Marked>>()

/** Those of a node and of all that it holds. */
export const marksOf = (node: PageNode): ReadonlyArray<Marked> => {
  const marks = cache.get(node) ?? [
    ...(node.mark ? [{ ...node.mark, tag: node.tag }] : []),
    ...node.children.flatMap(marksOf)
  ]
  cache.set(node, marks)
  return marks
}

export const isRowByName = ({ tag, mark }: PageNode): boolean =>
  /^(li|tr|article|dd|dt)$/.test(tag) || /^(row|listitem|option|treeitem|article|gridcell)$/.test(mark?.role ?? "")

const isChoice = ({ type, role }: Marked) => /^(checkbox|radio)$/.test(role ?? type ?? "")
const isButton = ({ tag, type, role }: Marked) => /^(button|submit|tab)$/.test(role ?? type ?? tag)
const isField = (it: Marked) => /^(input|select|textarea)$/.test(it.tag) && !isChoice(it) && !isButton(it)

/** Whether every block has a mark with some one value. */
const allShare = (blocks: ReadonlyArray<PageNode>, traitOf: (mark: Marked) => string | false | undefined) => {
  const [first = [], ...others] = blocks.map((block) => marksOf(block).flatMap((it) => traitOf(it) || []))
  return first.some((value) => others.every((values) => values.includes(value)))
}

const shapeOf = (node: PageNode) => new Set(marksOf(node).map(({ tag, type, role }) => `${tag} ${type} ${role}`))

const areAlike = (a: ReadonlySet<string>, b: ReadonlySet<string>) =>
  2 * [...a].filter((it) => b.has(it)).length >= Math.max(a.size, b.size)

const firstWord = ({ text }: Marked) => text?.split(" ", 1)[0]
const steadyName = ({ name }: Marked) => name && withoutGenerated(name)

/** Whether blocks that look alike come from data, as cards do, and not from the layout, as a form's fields do. */
const comeFromData = (blocks: ReadonlyArray<PageNode>, inChrome: boolean): boolean => {
  const [first] = blocks
  if (!first) return false
  const marks = blocks.flatMap(marksOf)
  const toRecord = ({ href }: Marked) => href !== undefined && patternOf(href).includes(":id") && patternOf(href)
  const testIds = new Set(blocks.map(({ mark }) => mark?.testId && withoutGenerated(mark.testId)))
  if (blocks.length > 1 && ((testIds.size === 1 && !testIds.has(undefined)) || allShare(blocks, toRecord))) return true
  if (inChrome || /^(td|th|fieldset|nav|aside|header|footer)$/.test(first.tag)) return false

  const fields = marks.filter(isField)
  const repeatsField = allShare(blocks, (it) => isField(it) && (steadyName(it) ?? (isRowByName(first) && "unnamed")))
  if (isRowByName(first)) return fields.length === 0 || repeatsField
  if (blocks.length < 2 || first.tag === "section") return false
  if (fields.length > 0) return repeatsField || marks.some((it) => it.tag === "img")

  const toSibling = ({ href }: Marked) => href !== undefined && isNested(patternOf(href)) && parentOf(patternOf(href))
  return (
    blocks.every((it) => it.hasText) ||
    allShare(blocks, toSibling) ||
    allShare(blocks, (it) => (it.isCard || it.tag === "img" || it.tag === "article") && it.tag) ||
    allShare(blocks, (it) => isChoice(it) && steadyName(it)) ||
    (first.children.length > 0 &&
      allShare(blocks, (it) => isButton(it) && marksOf(first).length > 1 && firstWord(it))) ||
    (allShare(blocks, (it) => it.tag === "a" && "link") && allShare(blocks, (it) => /^h\d$/.test(it.tag) && it.tag))
  )
}

/** The groups of siblings that are the rows of a list, whose number is therefore no structure. */
export const rowsAmong = (siblings: ReadonlyArray<PageNode>, inChrome: boolean): Array<ReadonlyArray<PageNode>> => {
  const groups = new Map<string, Array<PageNode>>()
  for (const node of siblings.filter((it) => marksOf(it).length > 0)) {
    const link = inChrome ? marksOf(node).find((it) => it.href)?.href : undefined
    const key = [node.tag, node.mark?.role, isRowByName(node) ? "" : node.firstClass, link && patternOf(link)].join(" ")
    append(groups, key, node)
  }
  return [...groups.values()].flatMap((group) => {
    const middle = group[group.length >> 1]
    if (!middle || (group.length === 1 && !isRowByName(middle))) return []
    const shape = shapeOf(middle)
    const blocks = isRowByName(middle) ? group : group.filter((it) => areAlike(shape, shapeOf(it)))
    return comeFromData(blocks, inChrome) ? [blocks] : []
  })
}
