import { append } from "@vera/core/plain"
import type { ElementChange, PageElement, ScannedPage } from "@vera/core/radar"
import { elementKey, handles, kindOf, ownKey } from "../page/elementKey.ts"
import { fitsWildcard } from "../page/fitsWildcard.ts"
import { added, changed, moved, removed } from "./describeChange.ts"

export type Structure = Pick<ScannedPage, "elements" | "emptyLists">
type Pair = readonly [PageElement, PageElement]

/** A value that was taken for generated on one load may have passed for a word on another. */
const mayBeSame = (a: PageElement, b: PageElement) =>
  handles.every((key) => {
    const [x, y] = [a[key], b[key]]
    if (x === undefined || y === undefined) return x === y
    const fits = (form: string, value: string) =>
      (form !== "*" || /^[a-z\d*]{8,}$/i.test(value)) && fitsWildcard(form, value)
    return x === y || fits(x, y) || fits(y, x)
  })

/** Like rows are read as one. A row whose generated value passed for a word is read beside them, on that load alone. */
const isRowOf = ({ elements }: Structure, it: PageElement) =>
  it.list !== undefined &&
  elements.some(
    (row) =>
      row.list === it.list && kindOf(row) === kindOf(it) && elementKey(row) !== elementKey(it) && mayBeSame(row, it)
  )

/** The pairs that left their place: all but the longest run that is still in order. */
const outOfOrder = (pairs: ReadonlyArray<Pair>, positions: ReadonlyMap<PageElement, number>) => {
  const at = pairs.map(([, after]) => positions.get(after) ?? 0)
  const ends: Array<number> = []
  const previous = at.map((position, index) => {
    const length = ends.findLastIndex((end) => (at[end] ?? 0) < position) + 1
    ends[length] = index
    return ends[length - 1]
  })
  const kept = new Set<number>()
  for (let index = ends.at(-1); index !== undefined; index = previous[index]) kept.add(index)
  return pairs.filter((_, index) => !kept.has(index))
}

const reordered = (before: Structure, after: Structure, pairs: ReadonlyArray<Pair>) => {
  const fixed = new Set(pairs.filter((pair) => pair.every((it) => !it.list && !it.isUnsteady)).flat())
  // Generated values that were read differently cannot tell elements of their kind apart.
  const blurred = new Set(pairs.filter(([a, b]) => elementKey(a) !== elementKey(b)).map(([a]) => kindOf(a)))
  const keyOf = (it: PageElement) => (blurred.has(kindOf(it)) ? kindOf(it) : elementKey(it))
  // Like elements are paired in order here, since by their texts a swap of two labels would be a move.
  const queues = new Map<string, Array<PageElement>>()
  for (const it of after.elements.filter((it) => fixed.has(it)).reverse()) append(queues, keyOf(it), it)
  const inOrder = before.elements.flatMap((it): Array<Pair> => {
    const twin = fixed.has(it) && queues.get(keyOf(it))?.pop()
    return twin ? [[it, twin]] : []
  })
  return outOfOrder(inOrder, new Map(after.elements.map((it, index) => [it, index])))
}

/** What differs between two structures of a page. Texts only help to say which element is which. */
export const diffElements = (before: Structure, after: Structure): Array<ElementChange> => {
  const [gone, come] = [new Set(before.elements), new Set(after.elements)]

  /** Pairs off the remaining elements that have one key, in order. */
  const pairBy = (keyOf: (it: PageElement) => string | undefined, fits = (_: PageElement, __: PageElement) => true) => {
    const waiting = new Map<string | undefined, Set<PageElement>>()
    for (const it of come) waiting.set(keyOf(it), (waiting.get(keyOf(it)) ?? new Set()).add(it))
    waiting.delete(undefined)
    const pairs: Array<Pair> = []
    for (const old of gone) {
      const candidates = waiting.get(keyOf(old))
      for (const candidate of candidates ?? []) {
        if (!fits(old, candidate)) continue
        pairs.push([old, candidate])
        gone.delete(old)
        come.delete(candidate)
        candidates?.delete(candidate)
        break
      }
    }
    return pairs
  }

  const same = [...pairBy((it) => `${elementKey(it)}\t${it.text}`), ...pairBy(elementKey), ...pairBy(kindOf, mayBeSame)]
  // A list that was emptied or filled has only another number of rows.
  const isExcusedBy = (other: Structure, it: PageElement) =>
    it.isUnsteady || (it.list && other.emptyLists.includes(it.list)) || isRowOf(other, it)
  for (const it of gone) if (isExcusedBy(after, it)) gone.delete(it)
  for (const it of come) if (isExcusedBy(before, it)) come.delete(it)

  const changes = [
    ...pairBy(ownKey).map((pair) => moved(...pair)),
    ...[
      ...pairBy((it) => it.testId),
      ...pairBy((it) => it.text && `${it.within}\t${it.text}`),
      ...pairBy((it) => it.name && `${it.within}\t${it.name}`),
      ...pairBy((it) => it.id && `${it.within}\t${it.id}`),
      ...pairBy((it) => [it.within, it.tag, it.list ?? [it.box.x, it.box.y]].join("\t"))
    ].map((pair) => changed(...pair)),
    ...Array.from(gone, removed),
    ...Array.from(come, added)
  ]
  return changes.length > 0 ? changes : reordered(before, after, same).map((pair) => moved(...pair))
}
