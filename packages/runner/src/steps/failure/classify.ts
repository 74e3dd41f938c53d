import { stripVTControlCharacters } from "node:util"
import type { Step } from "@vera/core/steps"
import { ambiguous, missing, unusable } from "../elements/awaitElement.ts"
import { reasonOf, StepFailed } from "../StepFailed.ts"
import { frameOf } from "../target/toLocator.ts"

/** Why Playwright's call log says that it could not act. The rest of the log may hold what was being typed. */
const hindranceIn = (log: string): string | undefined => {
  const lines = [
    ...log.matchAll(
      /- (.+) intercepts pointer events|- (element is (?:not \w+|inert|outside of the viewport))|- (did not find some options|option being selected is not enabled)/g
    )
  ]
  const [, cover, state, option] = lines.at(-1) ?? []
  if (cover) return `it is covered by ${cover.replace(/ value="[^"]*"/g, "")}`
  if (option) return option.startsWith("did") ? "it has no such option" : "the option is disabled"
  return state?.replace("element is not stable", "it keeps moving").replace("element", "it")
}

/** Reads an error of Playwright's as a failure of this step. */
export const classify = (error: unknown, step: Step): StepFailed => {
  if (error instanceof StepFailed) return error
  const log = stripVTControlCharacters(error instanceof Error ? error.message : String(error))
  const reason = reasonOf(error).replace(/\.$/, "")
  const hasLeftSource = step.action === "drag" && log.includes("move and down action done")
  const target = hasLeftSource
    ? step.to
    : step.action === "if"
      ? step.condition.target
      : "target" in step
        ? step.target
        : undefined
  const isTimeout = error instanceof Error && error.name === "TimeoutError"
  if (isTimeout && /navigations? to finish\S*\s*$/.test(log))
    return new StepFailed("navigation", "The page began to load another document, which did not come in time.")
  if (!target) return new StepFailed(isTimeout ? "timeout" : "other", `${reason}.`)
  const count = /strict mode violation: .* resolved to (\d+) elements/.exec(log)?.[1]
  if (count) return ambiguous((/ 1\) <i?frame/.test(log) && frameOf(target)) || target, count)
  if (!isTimeout)
    return /selector|XPath|Unknown engine/i.test(reason)
      ? new StepFailed("other", `${reason}.`)
      : unusable(target, reason)
  const own = hasLeftSource ? log.slice(log.lastIndexOf("move and down action done")) : log
  const hindrance = hindranceIn(own)
  if (hindrance) return unusable(target, hindrance)
  const wasSought =
    own.includes("waiting for") && !own.includes("resolved to") && (hasLeftSource || !own.includes("attempting"))
  return wasSought ? missing(target) : new StepFailed("timeout", `The page did not let the step end in time.`)
}
