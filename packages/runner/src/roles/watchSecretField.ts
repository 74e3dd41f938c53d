import type { Locator } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"
import type { StepObserver } from "../steps/StepObserver.ts"

const limitMs = 1_000
const placeOf = (field: Locator) => field.page().url().replace(/\?.*/, "")

/** Follows the field that a login typed its last secret into, such as a one-time code. */
export const watchSecretField = () => {
  let isTyping = false
  let last: { readonly field: Locator; readonly place: string } | undefined
  const observer: StepObserver = {
    beforeStep: ({ step }) => {
      isTyping = step.action === "fill" || step.action === "type"
    },
    beforeSecret: (field) => {
      // A field that is known only by its position may be any other on the next screen.
      if (isTyping) last = /\.(nth\(\d+|first\()\)$/.test(`${field}`) ? undefined : { field, place: placeOf(field) }
    }
  }
  /** Whether that field still shows at the same address, as it does when the app has refused the secret. */
  const stillAsks = async () =>
    last !== undefined && last.place === placeOf(last.field) && (await atBest(limitMs, last.field.isVisible())) === true
  return { observer, stillAsks }
}
