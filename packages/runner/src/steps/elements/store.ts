import type { StepOf } from "@vera/core/steps"
import { mayBeCredential } from "../../secrets/credentials.ts"
import { search } from "../match/bounded.ts"
import { collapse, withheld } from "../match/matches.ts"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import { awaitElement } from "./awaitElement.ts"
import { ElementWatch } from "./ElementWatch.ts"

const read = async (step: StepOf<"store">, context: StepContext): Promise<{ value: unknown; isPassword?: boolean }> => {
  const { from = "text", name = "", target = { css: ":root" } } = step
  if (from === "variable") {
    const held = context.scope.find(name)
    return { value: held?.value, isPassword: held?.isSecret ?? false }
  }
  if (from === "cookie" || from === "cookies") {
    const cookies = await context.cookies.list()
    // No page's script can read these, so a step must not take them elsewhere. Imported scripts read them on any page.
    if (!context.setting.test.importedFrom)
      for (const { value, httpOnly } of cookies)
        if (httpOnly && mayBeCredential(value)) context.scope.variables.conceal(value)
    return { value: from === "cookies" ? cookies : (await context.cookies.byName()).get(name) }
  }
  if (from === "console") {
    // What the page logged before this round trip has arrived by its end.
    await context.tabs.page.evaluate("0").catch(() => {})
    return { value: context.tabs.log.entries }
  }
  if (from === "count" || from === "url" || from === "title") {
    const locator = context.locate(from === "count" ? target : { css: ":root" })
    return { value: (await new ElementWatch(locator, { [from]: true }, context.wait).next()).reading[from] }
  }
  const { reading } = await awaitElement(
    context,
    target,
    from === "attribute" ? { attribute: [name] } : { [from]: true }
  )
  const isPassword = reading.inputType === "password" && (from === "value" || name === "value")
  const value =
    from === "text" ? collapse(reading.text ?? "") : from === "value" ? reading.value : reading.attribute?.[name]
  return { value, isPassword }
}

/** Waits for the element, and then for there to be a value in which `regex` finds a match. */
export const store = async (step: StepOf<"store">, context: StepContext): Promise<void> => {
  const { scope, wait, setting } = context
  for (;;) {
    const { value, isPassword } = await read(step, context)
    const isSecret = step.secret || isPassword
    const match = step.regex === undefined || value === undefined ? undefined : search(String(value), step.regex)
    const kept = step.regex === undefined ? value : (match?.[1] ?? match?.[0])
    if (kept === undefined && setting.page && !wait.isInVain()) {
      await wait.pause(25)
      continue
    }
    if (kept !== undefined) scope.store(step.as, kept, isSecret)
    else if (isSecret) scope.variables.concealWithin(value)
    if (isSecret && step.target) await setting.observer?.beforeSecret?.(context.locate(step.target))
    if (kept !== undefined) return
    throw new StepFailed("assertion", `There is nothing to store as "${step.as}".`, {
      expected: step.regex === undefined ? `the ${step.from} "${step.name}"` : `/${step.regex}/`,
      seen: value === undefined ? "nothing" : isSecret || step.from === "cookie" ? withheld : JSON.stringify(value)
    })
  }
}
