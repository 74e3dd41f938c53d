import type { Fingerprint } from "../relocate/Fingerprint.ts"
import type { Symptoms } from "../run/Symptoms.ts"
import type { Target } from "../steps/Target.ts"
import type { TouchedElement } from "./Touches.ts"

/**
 * What a test does with an element. `presence` asserts only that it is there, or how many are, so that the locator is
 * all that it expects. `check` is any other assertion, or a reading.
 */
export type Use = "action" | "check" | "presence"

/** A locator that finds no element, or several where it needs one, and all that is known about that. */
export interface Loss<Candidate extends Fingerprint = Fingerprint> {
  /** For a spec, `{ selector }` with the locator in Playwright's own syntax. */
  readonly target: Target
  /** The target is a spec's. */
  readonly isChain?: boolean | undefined
  /** Why it fails: it finds several elements or none, or what it looks inside is not there. */
  readonly fault: "several" | "none" | "container"
  /** How messages name it. */
  readonly locator: string
  readonly use: Use
  /** The same locator serves an assertion that something is absent, hidden or not so. */
  readonly isSharedWithNegative: boolean
  /** From the last passing run. */
  readonly touched: TouchedElement | undefined
  /** The page, as `pageOf` gives it. */
  readonly url: string
  readonly isAtLogin?: boolean | undefined
  /** As `newSymptoms` gives them. The app's own URLs are paths. */
  readonly newSymptoms: Symptoms
  /** All the elements of the page. */
  readonly candidates: ReadonlyArray<Candidate>
}
