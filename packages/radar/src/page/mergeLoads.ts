import { append } from "@vera/core/plain"
import type { PageElement } from "@vera/core/radar"
import { kindOf, mapHandles, slotsOf } from "./elementKey.ts"
import { commonForm } from "./withoutGenerated.ts"

const byKind = (elements: ReadonlyArray<PageElement>) => {
  const kinds = new Map<string, Array<PageElement>>()
  for (const it of elements) append(kinds, kindOf(it), it)
  return kinds
}

/** Each element with its counterpart. A kind of which both loads have as many is paired in order, whatever else came or went. */
const counterparts = (own: ReadonlyArray<PageElement>, other: ReadonlyArray<PageElement>) => {
  const others = byKind(other)
  const pairs = [...byKind(own)].flatMap(([kind, elements]) =>
    others.get(kind)?.length === elements.length ? elements.map((it, at) => [it, others.get(kind)?.[at]] as const) : []
  )
  return new Map(pairs)
}

/** The later of two loads of one page, in which a value that differs is generated and an element that does is unsteady. */
export const mergeLoads = (
  earlier: ReadonlyArray<PageElement>,
  later: ReadonlyArray<PageElement>
): Array<PageElement> => {
  const steady = (elements: typeof later, others: typeof later) => {
    const twins = counterparts(elements, others)
    return elements.map((it) => mapHandles(it, (own, handle) => commonForm([own, twins.get(it)?.[handle] || own])))
  }
  const [first, second] = [slotsOf(steady(earlier, later)), slotsOf(steady(later, earlier))]
  return [...new Map([...second, ...first, ...second])].map(([slot, element]) =>
    first.has(slot) && second.has(slot) && !first.get(slot)?.isUnsteady ? element : { ...element, isUnsteady: true }
  )
}
