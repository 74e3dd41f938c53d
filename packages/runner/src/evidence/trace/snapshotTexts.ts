import { isRecord } from "effect/Predicate"

/** A text or a field's value in a DOM snapshot, which can be replaced in place. */
export interface Slot {
  readonly text: string
  /** Those of a field. */
  readonly attributes?: Readonly<Record<string, unknown>>
  readonly replace: (text: string) => void
}

const valueAttribute = "__playwright_value_"

/** The texts and the values of fields in a snapshot's `html`, in document order. A `meta` element counts as a field. */
export const snapshotTexts = (node: unknown, slots: Array<Slot> = []): ReadonlyArray<Slot> => {
  if (!Array.isArray(node) || typeof node[0] !== "string" || node[0] === "STYLE") return slots
  const attributes: unknown = node[1]
  const key = node[0] === "META" ? "content" : valueAttribute
  if (isRecord(attributes) && typeof attributes[key] === "string")
    slots.push({ text: attributes[key], attributes, replace: (text) => Object.assign(attributes, { [key]: text }) })
  for (const [index, child] of node.entries())
    if (index > 1 && typeof child === "string") slots.push({ text: child, replace: (it) => node.splice(index, 1, it) })
    else snapshotTexts(child, slots)
  return slots
}
