import { maxTouches } from "@vera/core/repair"
import { describeTarget, type Target } from "@vera/core/steps"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import type { TargetField } from "../StepObserver.ts"
import { ElementWatch, type Look, type Toucher } from "./ElementWatch.ts"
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

/** Undefined unless the test's elements are being recorded. */
export const toucherOf = ({ setting, event }: StepContext, field: TargetField = "target"): Toucher | undefined => {
  const { observer, test, environment } = setting
  const options = { testIdAttribute: test.testIdAttribute ?? environment.testIdAttribute }
  return observer?.onTouch && event.index < maxTouches
    ? { options, onTouch: (json) => observer.onTouch?.(json, field, event) }
    : undefined
}

/** Waits until one element matches and has the wanted states, and reads it. */
export const awaitElement = async (
  context: StepContext,
  target: Target,
  wanted: Wanted = {},
  intent: Intent = { kind: "other" }
): Promise<Look> => {
  const { wait, locate } = context
  const watch = new ElementWatch(locate(target), wanted, wait, intent, toucherOf(context))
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
