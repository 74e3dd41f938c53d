import type { PageElement } from "@vera/core/radar"
import { mapHandles, slotsOf } from "./elementKey.ts"
import { commonForm } from "./withoutGenerated.ts"

/** The later of two loads of one page, in which a value that differs is generated and an element that does is unsteady. */
export const mergeLoads = (
  earlier: ReadonlyArray<PageElement>,
  later: ReadonlyArray<PageElement>
): Array<PageElement> => {
  const isAligned = earlier.length === later.length && earlier.every((it, at) => it.tag === later[at]?.tag)
  const steady = (elements: typeof later, others: typeof later) =>
    elements.map((element, at) =>
      mapHandles(element, (own, handle) => commonForm([own, (isAligned && others[at]?.[handle]) || own]))
    )
  const [first, second] = [slotsOf(steady(earlier, later)), slotsOf(steady(later, earlier))]
  return [...new Map([...second, ...first, ...second])].map(([slot, element]) =>
    first.has(slot) && second.has(slot) && !first.get(slot)?.isUnsteady ? element : { ...element, isUnsteady: true }
  )
}
