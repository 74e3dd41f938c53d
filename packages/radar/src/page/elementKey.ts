import type { PageElement } from "@vera/core/radar"
import { digestOf } from "./digestOf.ts"

/** What the element itself is. */
export const ownKey = ({ tag, type, role, name, id, testId, href }: PageElement): string =>
  [tag, type, role, name, id, testId, href].join("\t")

/** Elements with one key are structurally the same. */
export const elementKey = (element: PageElement): string => `${element.within}\t${ownKey(element)}`

/** The order of rows is data, and that of other elements is structure. */
export const structureDigest = (elements: ReadonlyArray<PageElement>): string => {
  const keys = (isRow: boolean) =>
    elements.filter((it) => !it.isUnsteady && (it.list !== undefined) === isRow).map(elementKey)
  return digestOf([...keys(false), "", ...keys(true).sort()])
}
