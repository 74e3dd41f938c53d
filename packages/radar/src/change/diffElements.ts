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

const hasWildcard = (it: PageElement) => handles.some((key) => it[key]?.includes("*"))

/**
 * For an element, those of its group that may be the same under another key, in order. That takes a wildcard on one
 * side, so elements without one are never compared, however many they are.
 */
const lookalikesAmong = (elements: Iterable<PageElement>, groupOf: (it: PageElement) => string) => {
  const [all, wild] = [new Map<string, Array<PageElement>>(), new Map<string, Array<PageElement>>()]
  for (const it of elements) {
    append(all, groupOf(it), it)
    if (hasWildcard(it)) append(wild, groupOf(it), it)
  }
  return (it: PageElement) => (hasWildcard(it) ? all : wild).get(groupOf(it)) ?? []
}

/** Whether an element needs no partner in `other`. */
const excuserOf = (other: Structure) => {
  const emptyLists = new Set(other.emptyLists)
  const rowsLike = lookalikesAmong(other.elements, (it) => JSON.stringify([it.list, kindOf(it)]))
  // Like rows are read as one. A row whose generated value passed for a word is read beside them, on that load alone.
  const isRow = (it: PageElement) =>
    it.list !== undefined && rowsLike(it).some((row) => mayBeSame(row, it) && elementKey(row) !== elementKey(it))
  // A list that was emptied or filled has only another number of rows.
  return (it: PageElement) => it.isUnsteady || (it.list && emptyLists.has(it.list)) || isRow(it)
}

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

  /** Pairs off each remaining element that has a partner, in order. */
  const pairWith = (partnerOf: (old: PageElement) => PageElement | undefined) =>
    [...gone].flatMap((old): Array<Pair> => {
      const partner = partnerOf(old)
      if (!partner) return []
      gone.delete(old)
      come.delete(partner)
      return [[old, partner]]
    })

  const pairBy = (keyOf: (it: PageElement) => string | undefined) => {
    const waiting = new Map<string | undefined, Array<PageElement>>()
    for (const it of [...come].reverse()) append(waiting, keyOf(it), it)
    waiting.delete(undefined)
    return pairWith((old) => waiting.get(keyOf(old))?.pop())
  }

  const pairLookalikes = () => {
    const lookalikesOf = lookalikesAmong(come, kindOf)
    return pairWith((old) => lookalikesOf(old).find((it) => come.has(it) && mayBeSame(old, it)))
  }

  const same = [...pairBy((it) => `${elementKey(it)}\t${it.text}`), ...pairBy(elementKey), ...pairLookalikes()]
  const [mayGo, mayCome] = [excuserOf(after), excuserOf(before)]
  for (const it of gone) if (mayGo(it)) gone.delete(it)
  for (const it of come) if (mayCome(it)) come.delete(it)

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
