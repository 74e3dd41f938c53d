import type { Fingerprint } from "../relocate/Fingerprint.ts"
import { liesOn } from "../relocate/relocate.ts"
import { nameParts, words } from "../relocate/Traits.ts"
import type { Criteria } from "./criteriaOf.ts"
import { labelOf } from "./describeElement.ts"
import type { Loss } from "./Loss.ts"

/** A lost element, and one of today's that may be it. */
export interface Pair extends Pick<Loss, "use" | "candidates"> {
  readonly was: Fingerprint
  readonly now: Fingerprint
  readonly peers: ReadonlyArray<string>
  readonly criteria: Criteria
}

export const withoutNumbers = (text: string) => text.replace(/\d+([.,]\d+)*/g, "0")
export const hookWords = ({ testId, id, name }: Fingerprint) => [testId, id, name].flatMap(nameParts)
const plainWords = (text?: string) => words(text).filter((word) => !/\d/.test(word))

/** What the two say. A locator that goes by text reads the text, whatever the accessible name is. */
export const labelsOf = ({ was, now, criteria }: Pair): readonly [string, string] =>
  criteria.isByText && was.text !== now.text ? [was.text ?? "", now.text ?? ""] : [labelOf(was), labelOf(now)]
export const isRelabelled = (pair: Pair) => new Set(labelsOf(pair)).size > 1
export const isReworded = (pair: Pair) => new Set(labelsOf(pair).map(withoutNumbers)).size > 1

/** The labels of a form look like a list, each of whose rows says only what its field is called. */
export const hasOtherRowText = ({ was, now }: Pair) =>
  was.item !== undefined && was.item.text !== labelOf(was) && now.item !== undefined && was.item.text !== now.item.text

/** The new row lacks a word that told the old one from the others. */
export const hasOtherRowKey = ({ was, now }: Pair) => {
  const kept = new Set(plainWords(now.item?.text))
  return plainWords(was.item?.key ?? was.item?.text).some((word) => !kept.has(word))
}

/** Something besides the text that is checked shows the two to be one element. */
export const isAnchored = ({ was, now }: Pair) =>
  was.xpath === now.xpath ||
  liesOn(was, now) ||
  (was.nearbyText !== undefined && was.nearbyText === now.nearbyText) ||
  hookWords(was).some((word) => hookWords(now).includes(word))

/** The words of the old hooks that also stood beside the element, as "Tax" does beside the test id `tax`. */
export const captionWords = ({ was }: Pair) => hookWords(was).filter((word) => words(was.nearbyText).includes(word))

/** All that the new row says besides the element is the old caption. */
export const isInCaptionedRow = (pair: Pair) => {
  const row = words(pair.now.item?.text)
  return row.length > 0 && row.every((word) => captionWords(pair).includes(word))
}
