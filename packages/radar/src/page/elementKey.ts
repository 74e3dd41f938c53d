import type { PageElement } from "@vera/core/radar"
import { digestOf } from "./digestOf.ts"

/** What the element itself is. */
export const ownKey = ({ tag, type, role, name, id, testId, href }: PageElement): string =>
  [tag, type, role, name, id, testId, href].join("\t")

/** Elements with one key are structurally the same. */
export const elementKey = (element: PageElement): string => `${element.within}\t${ownKey(element)}`

/** What an element is without its id, name and test id. */
export const kindOf = (it: PageElement): string => [it.within, it.tag, it.type, it.role, it.href].join("\t")

/** The order of rows is data, and that of other elements is structure. */
export const structureDigest = (elements: ReadonlyArray<PageElement>): string => {
  const keys = (isRow: boolean) =>
    elements.filter((it) => !it.isUnsteady && (it.list !== undefined) === isRow).map(elementKey)
  return digestOf([...keys(false), "", ...keys(true).sort()])
}

export const handles = ["id", "name", "testId"] as const
export type Handle = (typeof handles)[number]

/** An element with other values for the handles that it has. */
export const mapHandles = (element: PageElement, change: (value: string, handle: Handle) => string): PageElement => {
  const [id, name, testId] = handles.map((handle) => element[handle] && change(element[handle], handle))
  return { ...element, id, name, testId }
}

/** Elements by their key, and by how many with that key come before them. */
export const slotsOf = (elements: ReadonlyArray<PageElement>): Map<string, PageElement> => {
  const counts = new Map<string, number>()
  return new Map(
    elements.map((element) => {
      const key = elementKey(element)
      counts.set(key, (counts.get(key) ?? 0) + 1)
      return [`${counts.get(key)} ${key}`, element]
    })
  )
}
