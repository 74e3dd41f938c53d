import type { StepOf, Target } from "@vera/core/steps"
import type { ElementHandle, Frame, Locator } from "playwright-core"
import { allowSecret, frameUrl } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { awaitElement } from "./awaitElement.ts"
import { focusedFrame, withSecret } from "./withSecret.ts"

/** Acts on a target, which must be in one of the app's frames if the step sends a secret. */
export const onElement = (
  context: StepContext,
  target: Target,
  act: (element: Locator | ElementHandle) => Promise<unknown>
): Promise<unknown> => {
  const locator = context.locate(target)
  if (!context.sendsSecret) return act(locator)
  return withSecret(context, target, async (element) => {
    await context.setting.observer?.beforeSecret?.(locator)
    return act(element)
  })
}

export const fill = async ({ target, value, force }: StepOf<"fill">, context: StepContext): Promise<void> => {
  const { sendsSecret, scope, tabs, wait } = context
  const states = force ? [] : (["visible", "enabled", "editable"] as const)
  const intent = force || sendsSecret ? undefined : ({ kind: "fill", value } as const)
  const { reading, filled } = await awaitElement(context, target, { states }, intent)
  if (reading.inputType === "password") scope.variables.notePassword(value)
  wait.signal.throwIfAborted()
  if (filled === "needsinput") await (value ? tabs.page.keyboard.insertText(value) : tabs.page.keyboard.press("Delete"))
  else if (filled !== "done") await onElement(context, target, (one) => one.fill(value, { ...wait.options, force }))
}

/** Each key may move the focus, as in a row of one-digit fields, or send the page elsewhere. */
const sendSecretKeys = async (keys: Iterable<string>, send: (key: string) => Promise<void>, context: StepContext) => {
  const { tabs, setting, wait } = context
  let last: { readonly frame: Frame; readonly at: number } | undefined
  for (const key of keys) {
    wait.signal.throwIfAborted()
    const frame = await focusedFrame(tabs.page.mainFrame())
    allowSecret(frameUrl(frame), setting.environment)
    // The observer masks a field in later pictures too, so it is named by its place and not by having the focus.
    const fields = frame.locator("input, textarea, [contenteditable]")
    const at = await fields.evaluateAll((all) => all.findIndex((field) => field.matches(":focus")))
    if (at >= 0 && (at !== last?.at || frame !== last.frame)) await setting.observer?.beforeSecret?.(fields.nth(at))
    last = { frame, at }
    await send(key)
  }
}

export const type = async ({ target, text, append, delayMs }: StepOf<"type">, context: StepContext): Promise<void> => {
  const { keyboard } = context.tabs.page
  if (target) {
    const { reading } = await awaitElement(context, target)
    if (reading.inputType === "password") context.scope.variables.notePassword(text)
    const locator = context.locate(target)
    if (append)
      await locator.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End", context.wait.options)
    // Typing nothing takes the focus just as typing does.
    await locator.pressSequentially(context.sendsSecret ? "" : text, { ...context.wait.options, delay: delayMs })
  } else if (!context.sendsSecret) {
    const frame = await focusedFrame(context.tabs.page.mainFrame())
    if (await frame.locator("input[type=password]:focus").count()) context.scope.variables.notePassword(text)
  }
  if (context.sendsSecret) await sendSecretKeys(text, (key) => keyboard.type(key, { delay: delayMs }), context)
  else if (!target) await keyboard.type(text, { delay: delayMs })
}

export const press = async ({ target, key }: StepOf<"press">, context: StepContext): Promise<void> => {
  const { keyboard } = context.tabs.page
  if (target) await awaitElement(context, target)
  const locator = target && context.locate(target)
  if (!context.sendsSecret) return locator ? locator.press(key, context.wait.options) : keyboard.press(key)
  await locator?.focus(context.wait.options)
  await sendSecretKeys([key], (one) => keyboard.press(one), context)
}

export const select = async ({ target, value, force }: StepOf<"select">, context: StepContext): Promise<void> => {
  await awaitElement(context, target, { states: force ? [] : ["visible", "enabled"] })
  // Playwright takes no mix of texts and descriptions, so a text is given as the description that it makes of one.
  const options = [value].flat().map((one) => (typeof one === "string" ? { valueOrLabel: one, index: undefined } : one))
  await onElement(context, target, (one) => one.selectOption(options, { ...context.wait.options, force }))
}

export const moveFocus = async ({ action, target }: StepOf<"focus" | "blur">, context: StepContext): Promise<void> => {
  await awaitElement(context, target)
  await context.locate(target)[action](context.wait.options)
}

export const dispatch = async ({ target, event, init }: StepOf<"dispatch">, context: StepContext): Promise<void> => {
  await awaitElement(context, target)
  await onElement(context, target, (one) => one.dispatchEvent(event, init))
}
