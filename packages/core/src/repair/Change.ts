import * as Schema from "effect/Schema"
import { Fingerprint } from "../relocate/Fingerprint.ts"
import { StepPath } from "../steps/StepRun.ts"
import { Target } from "../steps/Target.ts"

/** A difference that may itself be the bug, so that only a person can approve the repair. */
export const Flag = Schema.Struct({
  kind: Schema.Literal("role", "name", "destination", "row", "state", "context", "model"),
  message: Schema.String
})
export type Flag = typeof Flag.Type

/** One locator in place of another. */
export const Change = Schema.Struct({
  /** The locators, in words or as code. */
  before: Schema.String,
  after: Schema.String,
  /** The page, as `pageOf` gives it. */
  url: Schema.String,
  was: Fingerprint,
  now: Fingerprint,
  confidence: Schema.Number,
  flags: Schema.Array(Flag)
}).annotations({ identifier: "Change" })
export type Change = typeof Change.Type

export const StepChange = Schema.Struct({
  ...Change.fields,
  /** Of the target itself, such as `["groups", "login", "steps", 0, "target"]`. */
  path: StepPath,
  from: Target,
  to: Target
}).annotations({ identifier: "StepChange" })
export type StepChange = typeof StepChange.Type

/** Equal for changes with one cause, wherever they are written. */
export const causeOf = ({ before, after }: Pick<Change, "before" | "after">): string => `${before} → ${after}`

/** Neither auto-repair nor `--yes` applies such changes. */
export const needsPerson = (changes: ReadonlyArray<Change>): boolean => changes.some(({ flags }) => flags.length > 0)
