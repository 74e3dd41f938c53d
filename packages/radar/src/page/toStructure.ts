import { append } from "@vera/core/plain"
import type { PageElement } from "@vera/core/radar"
import { digestOf } from "./digestOf.ts"
import { handles, mapHandles, slotsOf } from "./elementKey.ts"
import { isChrome } from "./isChrome.ts"
import { patternOf } from "./patternOf.ts"
import type { PageNode } from "./readPage.ts"
import { isRowByName, marksOf, rowsAmong } from "./rowsAmong.ts"
import { commonForm, withoutGenerated } from "./withoutGenerated.ts"

const enclosing =
  /^(main|nav|navigation|header|banner|footer|contentinfo|aside|complementary|form|search|fieldset|dialog|alertdialog|table|grid|article|menu|menubar|tablist|toolbar)$/
const mostElements = 3000

const destinationOf = (href: string, origin: string) => {
  const url = URL.parse(href)
  // Where else a link leads, such as a release's notes, is content.
  return url?.origin === origin ? patternOf(url) : url?.hostname || url?.protocol
}

/** Ids such as `todo-buy-milk` are data. Each that only one row has becomes what it shares with its like. */
const withoutData = (rows: ReadonlyArray<ReadonlyArray<PageElement>>, isData: (value: string) => boolean) => {
  const placeOf = (it: PageElement, handle: string, value: string) =>
    `${it.tag} ${handle} ${/^[a-z]+(?=[-_:.[])/i.exec(value) ?? ""}`
  const places = new Map<string, Array<string>>()
  for (const it of rows.flat())
    for (const handle of handles) {
      const value = it[handle]
      if (value) append(places, placeOf(it, handle, value), value)
    }
  const forms = new Map<string, string>()
  for (const [place, values] of places)
    if (
      values.length > 1 &&
      new Set(values).size === values.length &&
      values.length <= rows.length &&
      values.some(isData)
    )
      forms.set(place, commonForm(values))
  const steady = (it: PageElement) => mapHandles(it, (value, handle) => forms.get(placeOf(it, handle, value)) ?? value)
  return forms.size === 0 ? rows : rows.map((row) => row.map(steady))
}

/** One row that stands for all: it has each element as often as the row that has it most. */
const asOneRow = (rows: ReadonlyArray<ReadonlyArray<PageElement>>, list: string) => {
  const merged = new Map<string, PageElement>()
  for (const row of rows)
    for (const [slot, element] of slotsOf(row))
      if (!merged.has(slot)) merged.set(slot, { ...element, list: element.list ?? list })
  return [...merged.values()]
}

/** Reduces a page to what stays the same while its data and its copy change. */
export const toStructure = (root: PageNode | undefined, origin: string) => {
  const [empty, filled, records] = [new Set<string>(), new Set<string>(), new Set<string>()]

  const own = ({ tag, mark }: PageNode, within: string): Array<PageElement> => {
    if (!mark) return []
    const { type, role, text, box } = mark
    const { id, name, testId } = mapHandles({ ...mark, tag, within }, withoutGenerated)
    // A box that has only a generated id is a plain box.
    if (/^(div|span|p|li|tr)$/.test(tag) && !role && !testId && id?.includes("*")) return []
    const href = mark.href && isChrome(within) ? destinationOf(mark.href, origin) : undefined
    return [{ tag, type, role, name, id, testId, href, within, text, box }]
  }

  const walk = (node: PageNode, within: string): Array<PageElement> => {
    const kind = node.mark && (node.mark.role ?? node.tag)
    const inner = kind && enclosing.test(kind) ? `${within} ${kind}`.trim() : within
    const list = () => digestOf([inner, node.tag, node.firstClass], 8)
    if (
      /^(div|ul|ol|dl|tbody|table|section|main)$/.test(node.tag) &&
      node.children.every((it) => marksOf(it).length === 0)
    )
      empty.add(list())

    const standIns = new Map<PageNode, ReadonlyArray<PageElement>>()
    for (const rows of rowsAmong(node.children, isChrome(inner))) {
      filled.add(list())
      const hrefs = rows.flatMap((row) => marksOf(row).flatMap((it) => it.href ?? []))
      for (const row of rows)
        for (const { href, isCard } of marksOf(row))
          if (href && (isCard || row.hasText || marksOf(row).length > 1)) records.add(href)
      const isData = (value: string) =>
        (node.tag !== "tfoot" && rows.every(isRowByName) && /[-_:.[]/.test(value)) ||
        hrefs.some((href) => href.endsWith(value.split(/[-_:]/).at(-1) ?? ""))
      const structures = rows.map((row) => walk(row, inner))
      const merged = asOneRow(withoutData(structures, isData), list())
      for (const [index, row] of rows.entries()) standIns.set(row, index === 0 ? merged : [])
    }
    return [...own(node, within), ...node.children.flatMap((child) => standIns.get(child) ?? walk(child, inner))]
  }

  const elements = root ? walk(root, "").slice(0, mostElements) : []
  return { elements, emptyLists: [...empty].filter((it) => !filled.has(it)), records }
}
