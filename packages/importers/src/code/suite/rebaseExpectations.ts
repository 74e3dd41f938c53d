import type { Step } from "@vera/core/steps"
import { mapStrings } from "../../rules/mapSteps.ts"
import type { Draft } from "./shareGroups.ts"
import { everyStep } from "./tidySteps.ts"

const comparing = new Set(["variable", "attribute", "property", "text", "value", "expect", "url"])

/**
 * Writes `{{baseUrl}}` where an assertion spells out the base URL, since on any other host it would always fail, or
 * when negated always pass. Gives the base URL: by default, the origin that the tests open most.
 */
export const rebaseExpectations = (drafts: ReadonlyArray<Draft>, stated: string | undefined): string | undefined => {
  const steps = drafts.flatMap((it) => everyStep(it.lists.flat()))
  const counts = new Map<string, number>()
  for (const step of steps) {
    const origin = step.action === "goto" && /^https?:\/\/[^/?#{@]+(?=$|[/?#])/.exec(step.url)?.[0]
    if (origin) counts.set(origin, (counts.get(origin) ?? 0) + 1)
  }
  const baseUrl = stated ?? [...counts].sort((a, b) => b[1] - a[1])[0]?.[0]
  const start = baseUrl?.replace(/\/+$/, "")
  if (!start) return undefined
  const rebased = (step: Step) =>
    mapStrings(step, (text, path) => {
      const isCompared = comparing.has(path[0] ?? "") && path.at(-1) !== "regex" && path.join() !== "url"
      return isCompared && text.startsWith(start) && /^($|[/?#])/.test(text.slice(start.length))
        ? `{{baseUrl}}${text.slice(start.length)}`
        : text
    })
  // In place, since a step's call is known by its identity.
  for (const step of steps) if (step.action === "expect" || step.action === "script") Object.assign(step, rebased(step))
  return baseUrl
}
