import type { Fingerprint } from "../relocate/Fingerprint.ts"
import { liesOn } from "../relocate/relocate.ts"
import { nameParts, words } from "../relocate/Traits.ts"
import type { Flag } from "./Change.ts"
import type { Criteria } from "./criteriaOf.ts"
import { describeElement, labelOf, quote } from "./describeElement.ts"
import type { Loss } from "./Loss.ts"
import { markOf, rowMarkOf } from "./marks.ts"
import { type Refusal, refusal } from "./Refusal.ts"

/** A lost element, and one of today's that may be it. */
export interface Pair extends Pick<Loss, "use" | "candidates"> {
  readonly was: Fingerprint
  readonly now: Fingerprint
  readonly peers: ReadonlyArray<string>
  readonly criteria: Criteria
}

const withoutNumbers = (text: string) => text.replace(/\d+([.,]\d+)*/g, "0")
const plainWords = (text?: string) => words(text).filter((word) => !/\d/.test(word))
const hookWords = ({ testId, id, name }: Fingerprint) => [testId, id, name].flatMap(nameParts)
const isRelabelled = ({ was, now }: Pair) => labelOf(was) !== labelOf(now)
const isReworded = ({ was, now }: Pair) => withoutNumbers(labelOf(was)) !== withoutNumbers(labelOf(now))
/** The labels of a form look like a list, each of whose rows says only what its field is called. */
const isInRow = (it: Fingerprint) => it.item !== undefined && it.item.text !== labelOf(it)
const isInOtherRow = ({ was, now, criteria }: Pair) =>
  !criteria.picksRow && isInRow(was) && now.item !== undefined && was.item?.text !== now.item.text

const twin = (pair: Pair) => {
  const { was, now, peers, criteria, candidates } = pair
  const [oldRow = "", newRow = ""] = [was.item?.text, now.item?.text]
  const mark = markOf(now)
  const before = peers.filter((it) => it === mark).length
  const isAlike = mark === markOf(was)
  const wasBeside =
    before > 0 &&
    !(isAlike && (criteria.picksRow || (was.item && now.item))) &&
    candidates.filter((it) => markOf(it) === mark).length <= before
  const kept = new Set(plainWords(newRow))
  const isOtherRow = () =>
    peers.includes(rowMarkOf(now) ?? "") || plainWords(was.item?.key ?? oldRow).some((word) => !kept.has(word))
  if (wasBeside ? oldRow && newRow && oldRow !== newRow && was.role === now.role : isInOtherRow(pair) && isOtherRow())
    return refusal(
      "twin",
      `It was in the row ${quote(oldRow)}. The ${describeElement(now)} is its twin in another row, ${quote(newRow)}.`
    )
  if (!wasBeside) return undefined
  return isAlike
    ? refusal("twin", `The page has one ${describeElement(was)} fewer. What is left was there beside it.`)
    : refusal(
        "removed",
        `The ${describeElement(was)} is gone. The nearest, ${describeElement(now)}, was there beside it.`
      )
}

const expectedValue = (pair: Pair) => {
  const { was, now, use, criteria } = pair
  const areWordsExpected =
    (use === "presence" && (criteria.isByWords || !criteria.picksRow)) ||
    (use === "check" && criteria.isByText) ||
    // An amount in a locator is checked as surely as one in an assertion.
    (criteria.isByWords && !isReworded(pair))
  if (areWordsExpected && (criteria.isByWords ? isRelabelled(pair) : isReworded(pair)))
    return refusal(
      "expected-value",
      `The test expects ${quote(labelOf(was))}, and the element now says ${quote(labelOf(now))}. If that is right, edit the test.`
    )
  if (use === "action") return undefined
  if (criteria.isByState)
    return refusal("expected-value", "The assertion's locator asks for a state, which is a value that it expects.")
  const lost = criteria.classes.find((it) => was.classes?.includes(it) && !now.classes?.includes(it))
  if (use === "presence" && lost && !now.classes?.some((it) => !was.classes?.includes(it)))
    return refusal("expected-value", `The element has lost the class ${quote(lost)}, which is what the test expects.`)
  return undefined
}

/** What an assertion checks is no evidence of which element it is: any that shows the right text would do. */
const otherElement = ({ was, now, use }: Pair) => {
  const isAnchored =
    was.xpath === now.xpath ||
    liesOn(was, now) ||
    (was.nearbyText !== undefined && was.nearbyText === now.nearbyText) ||
    hookWords(was).some((word) => hookWords(now).includes(word))
  return use === "action" || isAnchored
    ? undefined
    : refusal(
        "other-element",
        `The ${describeElement(now)} is like the ${describeElement(was)} that was checked, but stands elsewhere. An assertion is never moved to another element.`
      )
}

/** Why one of today's elements cannot stand for the lost one. */
export const objectionTo = (pair: Pair): Refusal | undefined => twin(pair) ?? expectedValue(pair) ?? otherElement(pair)

/** The differences between the two that may be the bug. */
export const flagsOf = (pair: Pair): Array<Flag> => {
  const { was, now, use, criteria } = pair
  const flags: Array<Flag> = []
  const flag = (kind: Flag["kind"], applies: unknown, message: string) => applies && flags.push({ kind, message })
  const change = (what: string, from = "", to = "") =>
    `Its ${what} changed from ${from ? quote(from) : "none"} to ${to ? quote(to) : "none"}.`
  const isRow = criteria.picksRow && !criteria.isByWords && use !== "action"
  const hasOtherName =
    (was.accessibleName === undefined) !== (now.accessibleName === undefined) && was.role === now.role
  const [oldHref, newHref] = [was, now].map(({ href = "" }) => withoutNumbers(href))
  const around = new Set([...hookWords(now), ...words(now.nearbyText)])
  const caption = hookWords(was).find((word) => words(was.nearbyText).includes(word) && !around.has(word))

  flag("role", was.role !== now.role, change("role", was.role, now.role))
  flag("name", isReworded(pair) && !isRow, change("name", labelOf(was), labelOf(now)))
  flag("name", hasOtherName && !isReworded(pair), change("accessible name", was.accessibleName, now.accessibleName))
  flag("destination", oldHref !== newHref && was.role === now.role, change("link", was.href, now.href))
  flag("row", isInOtherRow(pair), change("row", was.item?.text, now.item?.text))
  if (use === "action") return flags
  flag("state", criteria.classes.length > 0, "The assertion looks for a class, which may be the state that it expects.")
  flag("state", use === "presence" && !labelOf(now), "The element has no text, so its locator is all that is checked.")
  flag("context", criteria.isNested, "The old selector also said where the element must be, and the new one does not.")
  flag("context", caption, `The word ${quote(caption ?? "")} no longer stands beside it.`)
  return flags
}
