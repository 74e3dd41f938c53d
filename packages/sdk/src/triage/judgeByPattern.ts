import type { Triage } from "@vera/core"
import { takeWhile } from "effect/Array"

/** How a run of the same steps at the same address ended. `alike` failed as the one that is judged did. */
export type Ended = "passed" | "alike" | "flaky alike" | "other"

export interface Pattern {
  readonly passedOnRetry: boolean
  /** Of the judged run's attempts. */
  readonly attempts: number
  /** Its locator found no element, or several. */
  readonly isLost: boolean
  /** Each starts with the run that is nearest in time. */
  readonly earlier: ReadonlyArray<Ended>
  readonly later: ReadonlyArray<Ended>
  /** It has passed before with these steps. */
  readonly hasPassed: boolean
}

/** What the order of a test's results shows where nothing says whether the app has changed, as without commits. */
export const judgeByPattern = (it: Pattern): Pick<Triage, "label" | "cause"> | undefined => {
  const { passedOnRetry, attempts, isLost, earlier, later, hasPassed } = it
  if (passedOnRetry) {
    const before = earlier.filter((ended) => ended === "flaky alike").length
    // One such run may have come from the same change as this one, which may have brought in a race.
    const isOld = earlier.indexOf("passed") >= 0 && earlier.indexOf("passed") < earlier.lastIndexOf("flaky alike")
    return isOld
      ? { label: "flake", cause: `It has passed on a retry after this same failure ${before + 1} times` }
      : undefined
  }
  const streakIn = (runs: ReadonlyArray<Ended>) => takeWhile(runs, (ended) => ended === "alike").length
  const failures = Math.max(attempts, 1) + streakIn(earlier) + streakIn(later)
  if (!hasPassed || failures < 2) return undefined
  const since = `has failed in the same way ${failures} times in a row, with the steps that passed before`
  return isLost
    ? { label: "unknown", cause: `Its element was removed or renamed: it ${since}` }
    : { label: "app-bug", cause: `The app or its data has changed: the test ${since}` }
}
