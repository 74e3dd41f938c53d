import { VeraError } from "@vera/core"
import { compileScript, type StepOf } from "@vera/core/steps"
import { awaitElement } from "../elements/awaitElement.ts"
import { withSecret } from "../elements/withSecret.ts"
import { mismatch } from "../match/matches.ts"
import { secretOrigins } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { reasonOf, StepFailed } from "../StepFailed.ts"

const runOnLoad = async ({ code, args }: StepOf<"script">, { tabs, sendsSecret, setting }: StepContext) => {
  const origins = JSON.stringify(secretOrigins(setting.environment))
  // A page cannot forge `location`, and this runs before any of its own code.
  const guard = sendsSecret ? `if (${origins}.includes(location.origin)) ` : ""
  const argument = args === undefined ? "" : `JSON.parse(${JSON.stringify(JSON.stringify(args))})`
  const added = await tabs.context.addInitScript(`${guard}(${compileScript("args, element", code)})(${argument})`)
  tabs.teardown.add(() => added.dispose())
}

const evaluate = async ({ code, args, target, all }: StepOf<"script">, context: StepContext): Promise<unknown> => {
  const { tabs, wait, sendsSecret } = context
  if (!target && !sendsSecret) return tabs.page.evaluate(compileScript("args, element", code), args)
  if (target && all) {
    if (sendsSecret) throw new StepFailed("script", `A script with "all" cannot be given a secret.`)
    return context.locate(target).evaluateAll(compileScript("elements, args", code), args)
  }
  const run = compileScript(target ? "element, args" : "_, args, element", code)
  if (sendsSecret) return withSecret(context, target ?? { css: ":root" }, (element) => element.evaluate(run, args))
  return target && context.locate(target).evaluate(run, args, wait.options)
}

/** What a script returns is kept as JSON, so a date is its text and a cycle is an error. */
const asJson = (value: unknown): unknown => {
  const text = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? String(item) : item))
  return text === undefined ? undefined : JSON.parse(text)
}

export const script = async (step: StepOf<"script">, context: StepContext): Promise<void> => {
  if (step.onLoad) return runOnLoad(step, context)
  const { wait, scope, sendsSecret } = context
  const late = () => new StepFailed("script", `The script did not return ${wait.within}.`)
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    if (step.target && !step.all) await awaitElement(context, step.target)
    let value: unknown
    try {
      // The last of several tries starts as the time runs out, and must still be heard.
      value = asJson(await wait.limit(evaluate(step, context), late, step.expect === undefined ? 0 : 1000))
    } catch (error) {
      if (error instanceof StepFailed || error instanceof VeraError) throw error
      const hasLeft = /context was destroyed/.test(String(error))
      if (hasLeft && step.expect !== undefined && !wait.isOver) continue
      throw new StepFailed("script", `The script failed: ${reasonOf(error)}`)
    }
    const isPrivate = sendsSecret || step.secret
    const failed =
      step.expect === undefined ? undefined : mismatch("The script's result", step.expect, value, "json", isPrivate)
    if (failed && !wait.isOver) {
      await wait.pause(pauseMs)
      continue
    }
    if (step.secret) scope.variables.conceal(value)
    if (failed) throw failed
    // A script that was given a secret may return any form of it.
    if (step.as !== undefined) scope.set(step.as, { value, isSecret: Boolean(isPrivate) })
    return
  }
}
