import type { LocatorUse, SurveyedUse } from "@vera/core"
import { type Refusal, refusal } from "@vera/core/repair"
import { oneLine } from "../../report/printable.ts"
import { counterpartOf, isFilter, type Touch, touchesIn } from "./Touch.ts"
import type { Trial } from "./Trial.ts"

/** The gist of a Playwright failure, without its call log. */
export const gistOf = ({ outcome }: Trial): string =>
  oneLine((outcome.message ?? outcome.status).split(/^Call log:|^=+ logs/m, 1)[0] ?? "", 240)

/** The link of a locator that made a trial fail by finding nothing or too much, or why there is none. */
export const findLost = (trial: Trial, passed: ReadonlyArray<LocatorUse>): Touch | Refusal => {
  const { uses, outcome } = trial
  const countBefore = (touch: Touch) => counterpartOf(touch, uses, passed)?.link.count
  const lostIn = (use: SurveyedUse) => {
    const touches = touchesIn([use])
    const isAmbiguous = use.survey?.hasFailed && /strict mode violation/.test(outcome.message ?? "")
    const several = touches.filter(({ link }) => !isFilter(link) && (link.count ?? 0) > 1)
    return (
      touches.find(({ link }) => link.count === 0) ??
      (isAmbiguous ? (several.find((it) => countBefore(it) === 1) ?? several.at(-1)) : undefined)
    )
  }
  const surveyed = uses.filter(({ survey }) => survey)
  const last = surveyed.findLast(({ survey }) => survey?.hasFailed)
  const losses = surveyed.flatMap((use) => (use.kind !== "absence" && lostIn(use)) || [])
  // A test may catch a failure, or ask after what is not there. Only what it used to find is lost.
  const wasFound = losses.filter((it) => counterpartOf(it, uses, passed)?.use.links.at(-1)?.count)
  const lost = wasFound[0] ?? losses.find(({ use }) => use === last)
  if (lost && isFilter(lost.link))
    return refusal(
      "expected-value",
      `The locator finds elements, but none passes its filter, which the test expects: ${gistOf(trial)}`
    )
  if (lost) return lost
  return (last ?? uses.at(-1))?.kind === "action" || uses.length === 0 || !/expect/.test(outcome.message ?? "")
    ? refusal("not-a-locator", `No locator is lost: ${gistOf(trial)}`)
    : refusal("expected-value", `The page is not as the test expects: ${gistOf(trial)}`)
}
