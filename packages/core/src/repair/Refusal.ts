import * as Schema from "effect/Schema"
import { Fingerprint } from "../relocate/Fingerprint.ts"

/** `docs/repair.md` explains each. */
export const RefusalReason = Schema.Literal(
  ...(["expected-value", "not-a-locator", "app-error", "role-expired", "other-page", "no-record"] as const),
  ...(["removed", "ambiguous", "twin", "other-element", "negative-assertion", "asserts-nothing"] as const),
  ...(["no-target", "not-editable", "still-fails", "breaks-others", "mutating", "rejected", "passes"] as const),
  "cannot-run"
)
export type RefusalReason = typeof RefusalReason.Type

/** Why a failure gets no repair. */
export const Refusal = Schema.Struct({
  reason: RefusalReason,
  message: Schema.String,
  /** Where `relocate` abstained: the lost element, and those that a chooser may pick from, the likeliest first. */
  question: Schema.optional(
    Schema.Struct({ locator: Schema.String, was: Fingerprint, options: Schema.Array(Fingerprint) })
  )
}).annotations({ identifier: "Refusal" })
export type Refusal = typeof Refusal.Type
export type Question = NonNullable<Refusal["question"]>

export const refusal = (reason: RefusalReason, message: string): Refusal => ({ reason, message })
