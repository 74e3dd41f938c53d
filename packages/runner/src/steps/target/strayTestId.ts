import type { Pattern, Target } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { search } from "../match/bounded.ts"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import type { StepSetting } from "../StepSetting.ts"
import { defaultTestIdAttribute, frameOf, toLocator } from "./toLocator.ts"

/** The default comes first. */
export const usualTestIdAttributes = [
  defaultTestIdAttribute,
  ...["data-test-id", "data-test", "data-cy", "data-qa", "data-pw", "data-e2e", "data-qa-id", "data-automation-id"]
]

const testIdsOf = (target: Target | undefined): Array<Pattern> =>
  target
    ? [
        ...(target.testId === undefined ? [] : [target.testId]),
        ...[target.within, target.has, target.hasNot, target.and, target.or].flatMap(testIdsOf)
      ]
    : []

/** Where no attribute is set and the page has one of a target's test ids only in another, says so and what to set. */
export const strayTestId = async (page: Page, target: Target, { test, environment }: StepSetting) => {
  const ids = testIdsOf(target)
  if (ids.length === 0 || (test.testIdAttribute ?? environment.testIdAttribute) !== undefined) return undefined
  const css = usualTestIdAttributes.map((name) => `[${name}]`).join()
  const valuesByAttribute = await toLocator(page, { css, frame: frameOf(target) })
    .evaluateAll(
      (elements, names) => names.map((name) => elements.flatMap((it) => it.getAttribute(name) ?? [])),
      usualTestIdAttributes
    )
    // A page that is being left has no test ids.
    .catch(() => [])
  for (const id of ids) {
    const fits = (value: string) => (typeof id === "string" ? value === id : search(value, id.regex, id.flags ?? ""))
    const at = valuesByAttribute.findIndex((values) => values.some(fits))
    const name = usualTestIdAttributes[at]
    if (at > 0)
      return `The page has this test id in ${name}, and steps look in ${defaultTestIdAttribute}. Add "testIdAttribute": "${name}" to the environment in .vera/config.json, or to the test.`
  }
  return undefined
}

/** An element that is looked for in the wrong attribute is always absent, so its absence proves nothing. */
export const refuseStrayTestId = async (target: Target | undefined, context: StepContext): Promise<void> => {
  const advice =
    target && !context.setting.test.importedFrom && (await strayTestId(context.tabs.page, target, context.setting))
  if (advice) throw new StepFailed("other", advice)
}
