import { criteriaOf, type Flag, flagsOf, objectionTo, type Refusal, refusal, type SpecPass } from "@vera/core/repair"
import type { Mend } from "./Mend.ts"
import { counterpartOf, filtersOf, isNegative, selectorOf, type Touch, touchesIn, useOf } from "./Touch.ts"
import type { Trial } from "./Trial.ts"

/** The uses of an edited call. Where the edit made several links of one, the last of them. */
export const touchesOf = (mend: Mend, { uses }: Trial): Array<Touch> =>
  touchesIn(uses)
    .filter(
      ({ use, link, at }) =>
        mend.reaches(link.site) && !mend.reaches(use.links[at + 1 + filtersOf({ use, link, at }).length]?.site)
    )
    .filter((it, index, all) => all[index - 1]?.use !== it.use || all[index - 1]?.at !== it.at - 1)

/** Whether an assertion uses the edited call, or follows it. */
export const isChecked = (mend: Mend, trial: Trial): boolean => {
  const [first] = touchesOf(mend, trial)
  return (
    first !== undefined &&
    trial.uses.slice(trial.uses.indexOf(first.use)).some(({ kind }) => kind === "assertion" || kind === "absence")
  )
}

/**
 * A repair was judged where its locator first failed. This compares what it found at every use with what the old
 * locator found there, since a pass alone would not show that it now finds the wrong element.
 */
export const judgeUses = (mend: Mend, trial: Trial, pass: SpecPass | undefined): Refusal | ReadonlyArray<Flag> => {
  const flags: Array<Flag> = []
  for (const touch of touchesOf(mend, trial)) {
    const before = pass && counterpartOf(touch, trial.uses, pass.uses, mend.selector)
    const isLast = touch.at + filtersOf(touch).length === touch.use.links.length - 1
    if (isNegative(touch.use) && (isLast || touch.link.count === 0))
      return refusal(
        "negative-assertion",
        `${mend.change.before} also serves a check that something is absent, which passes with any wrong locator.`
      )
    const [was, now] = [before?.link.element, touch.link.element]
    if (!before || !was || !now) continue
    const criteria = criteriaOf({ selector: selectorOf(before) }, true)
    const picksRow = criteria.picksRow || (before.link.count ?? 1) > 1
    const pair = {
      was,
      now,
      peers: before.link.peers ?? [],
      use: useOf(touch),
      candidates: [now],
      criteria: { ...criteria, picksRow }
    }
    const objection = objectionTo(pair)
    if (objection) return objection
    flags.push(...flagsOf(pair))
  }
  return flags
}
