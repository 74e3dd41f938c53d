import { describeTarget, type Target } from "@vera/core/steps"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import { ElementWatch, type Look } from "./ElementWatch.ts"
import type { Wanted } from "./readElements.ts"
import type { Intent } from "./watchInPage.ts"

export const missing = (target: Target, expected?: string): StepFailed =>
  new StepFailed("target-missing", `No element matches ${describeTarget(target)}.`, { target, expected })

export const ambiguous = (target: Target, count: number | string): StepFailed =>
  new StepFailed("target-ambiguous", `${count} elements match ${describeTarget(target)}, and the step needs one.`, {
    target
  })

export const unusable = (target: Target, why: string): StepFailed =>
  new StepFailed("target-unusable", `Cannot use ${describeTarget(target)}: ${why}.`)

const hindrances = { visible: "it is not visible", enabled: "it is disabled", editable: "it is read-only", checked: "" }

/** Waits until one element matches and has the wanted states, and reads it. */
export const awaitElement = async (
  { wait, locate }: StepContext,
  target: Target,
  wanted: Wanted = {},
  intent: Intent = { kind: "other" }
): Promise<Look> => {
  const watch = new ElementWatch(locate(target), wanted, wait, intent)
  for (;;) {
    const look = await watch.next()
    const { count, error } = look.reading
    const lacking = wanted.states?.find((state) => !look.reading[state])
    if (error) throw unusable(target, error)
    if (count === 1 && !lacking) return look
    const isOver = wait.isInVain()
    if (watch.staysAmbiguous || (count > 1 && isOver)) throw ambiguous(target, count)
    if (isOver) throw count === 1 && lacking ? unusable(target, hindrances[lacking]) : missing(target)
  }
}
