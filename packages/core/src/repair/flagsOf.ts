import type { Fingerprint } from "../relocate/Fingerprint.ts"
import { nameParts, words } from "../relocate/Traits.ts"
import type { Flag } from "./Change.ts"
import { labelOf, quote } from "./describeElement.ts"
import {
  captionWords,
  hasOtherRowKey,
  hasOtherRowText,
  hookWords,
  isAnchored,
  isReworded,
  labelsOf,
  type Pair,
  withoutNumbers
} from "./Pair.ts"

const stateWord = new RegExp(
  `^(un|in|dis|de)?(${`active done complete completed finished ok success successful error errors fail failed failure
    warning danger open opened closed expanded collapsed on off enabled disabled selected checked valid empty loading
    loaded pending ready paid read online offline visible hidden locked muted available approved rejected accepted
    declined denied cancelled canceled expired saved sent published draft archived deleted verified connected
    dark light asc desc yes no not true false`
    .split(/\s+/)
    .join("|")})$`
)

const hooksOf = ({ testId, id }: Fingerprint) => testId ?? id ?? ""

/** Such as `order-paid` and `order-failed`, or `step-2` and `step-1`. An action's hook often holds a verb, as `open-cart` does. */
const namesOtherState = ({ was, now, use }: Pair) => {
  const [before = [], after = []] = [was, now].map((it) => nameParts(hooksOf(it)))
  const lost = before.filter((word) => !after.includes(word))
  const gained = after.filter((word) => !before.includes(word))
  const isState = (word: string) => stateWord.test(word) || (was.testId !== undefined && /\d/.test(word))
  const isNegated = [...lost, ...gained].some((word, _, all) => all.includes(`un${word}`))
  if (use === "action") return isNegated || (lost.some(isState) && gained.some(isState))
  return isNegated || [...lost, ...gained].some(isState)
}

/** Playwright takes these for visible. */
const isOutOfSight = ({ isTransparent, box }: Fingerprint) =>
  isTransparent || (box && (Math.min(box.width, box.height) <= 1 || box.x + box.width <= 0 || box.y + box.height <= 0))

const change = (what: string, from = "", to = "") =>
  `Its ${what} changed from ${from ? quote(from) : "none"} to ${to ? quote(to) : "none"}.`

/** The differences between the two that may be the bug. */
export const flagsOf = (pair: Pair): Array<Flag> => {
  const { was, now, use, criteria } = pair
  const flags: Array<Flag> = []
  const flag = (kind: Flag["kind"], applies: unknown, message: string) => applies && flags.push({ kind, message })
  const hasOtherName =
    (was.accessibleName === undefined) !== (now.accessibleName === undefined) && was.role === now.role
  const [oldHref, newHref] = [was, now].map(({ href = "" }) => withoutNumbers(href))
  const around = new Set([...hookWords(now), ...words(now.nearbyText), ...words(now.item?.text)])
  const caption = captionWords(pair).find((word) => !around.has(word))
  const hookChange = change("test id or id", hooksOf(was), hooksOf(now))
  const keepsWord = hookWords(was).every((word) => hookWords(now).includes(word))
  const [attribute] = criteria.attributes

  flag("role", was.role !== now.role, change("role", was.role, now.role))
  flag("name", isReworded(pair), change("name", ...labelsOf(pair)))
  flag("name", hasOtherName && !isReworded(pair), change("accessible name", was.accessibleName, now.accessibleName))
  flag("destination", oldHref !== newHref && was.role === now.role, change("link", was.href, now.href))
  // The row that a filter picks may show other amounts on every run.
  const isInOtherRow = hasOtherRowText(pair) && (!criteria.picksRow || hasOtherRowKey(pair))
  flag("row", isInOtherRow, change("row", was.item?.text, now.item?.text))
  flag("state", isOutOfSight(now) && !isOutOfSight(was), "No user can see it any more.")
  flag("state", namesOtherState(pair), `${hookChange} That may name another state.`)
  flag(
    "state",
    attribute,
    `The old selector asks for the attribute ${quote(attribute ?? "")}, and the new one does not.`
  )
  if (use === "action") {
    const isBare = !labelOf(now) && !/^(input|select|textarea)$/.test(now.tag) && hooksOf(was) !== ""
    flag("name", isBare && !keepsWord, `${hookChange} It has no name that shows it to be the same control.`)
    return flags
  }
  flag("state", criteria.classes.length > 0, "The assertion looks for a class, which may be the state that it expects.")
  flag("state", use === "presence" && !labelOf(now), "The element has no text, so its locator is all that is checked.")
  flag("state", criteria.isByTag && was.tag !== now.tag && was.role === now.role, change("tag", was.tag, now.tag))
  flag("context", criteria.isNested, "The old selector also said where the element must be, and the new one does not.")
  flag("context", !isAnchored(pair), "It stands elsewhere, and only its caption shows it to be the same.")
  flag("context", caption, `The word ${quote(caption ?? "")} no longer stands beside it.`)
  // When rows swap or the page shifts, a neighbour takes over the element's path or its spot.
  const isKnownByPlace = isAnchored(pair) && !(hookWords(was).length > 0 && keepsWord)
  const [oldNearby, newNearby] = [was, now].map(({ nearbyText = "" }) => withoutNumbers(nearbyText))
  flag("context", isKnownByPlace && !caption && oldNearby !== newNearby, "The text around it has changed.")
  return flags
}
