import { describeElement, quote } from "./describeElement.ts"
import { markOf, rowMarkOf } from "./marks.ts"
import {
  hasOtherRowKey,
  hasOtherRowText,
  isAnchored,
  isInCaptionedRow,
  isRelabelled,
  isReworded,
  labelsOf,
  type Pair
} from "./Pair.ts"
import { type Refusal, refusal } from "./Refusal.ts"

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
  const isInOtherRow =
    !criteria.picksRow && hasOtherRowText(pair) && (peers.includes(rowMarkOf(now) ?? "") || hasOtherRowKey(pair))
  if (wasBeside ? oldRow && newRow && oldRow !== newRow && was.role === now.role : isInOtherRow)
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
  const [expected, shown] = labelsOf(pair).map(quote)
  if (areWordsExpected && (criteria.isByWords ? isRelabelled(pair) : isReworded(pair)))
    return refusal(
      "expected-value",
      `The test expects ${expected}, and the element now says ${shown}. If that is right, edit the test.`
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
const otherElement = (pair: Pair) => {
  const { was, now, use } = pair
  return use === "action" || isAnchored(pair) || isInCaptionedRow(pair)
    ? undefined
    : refusal(
        "other-element",
        `The ${describeElement(now)} is like the ${describeElement(was)} that was checked, but stands elsewhere. An assertion is never moved to another element.`
      )
}

/** Why one of today's elements cannot stand for the lost one. */
export const objectionTo = (pair: Pair): Refusal | undefined => twin(pair) ?? expectedValue(pair) ?? otherElement(pair)
