import type { StepOf } from "@vera/core/steps"
import type { StepContext } from "../StepContext.ts"
import { awaitElement, toucherOf } from "./awaitElement.ts"
import { ElementWatch, type Look } from "./ElementWatch.ts"
import type { Progress } from "./engineOf.ts"

const stopSource = "(injected) => injected.veraClick?.stop() ?? 'done'"

/**
 * The rest of Playwright's click, for an element that the page has just found still, in view and uncovered. It answers
 * false if something else came under the pointer, in which case the app saw no click.
 */
const finishClick = async ({ point, begunIn }: Look, { tabs, wait }: StepContext): Promise<boolean> => {
  if (!point || !begunIn) return false
  const { engine, injected } = begunIn
  const stop = () => injected.internalEvaluateExpression(stopSource, { isFunction: true })
  const progress: Progress = { log: () => {}, race: (work) => work }
  try {
    wait.signal.throwIfAborted()
    return await engine.frameManager.waitForSignalsCreatedBy(progress, true, async () => {
      await tabs.page.mouse.click(point.x, point.y)
      // A click that leaves the document or opens a dialog has landed.
      return (
        (await engine
          .mainFrame()
          .raceAgainstEvaluationStallingEvents(stop)
          .catch(() => "done")) === "done"
      )
    })
  } catch (error) {
    void stop().catch(() => {})
    if (tabs.page.isClosed() && !wait.signal.aborted) return true
    throw error
  }
}

export const click = async (step: StepOf<"click">, context: StepContext): Promise<void> => {
  const { target, button, count, modifiers, position, force } = step
  const isPlain = [button, count, modifiers, position].every((option) => option === undefined) && !force
  const states = force ? [] : (["visible", "enabled"] as const)
  const look = await awaitElement(context, target, { states }, { kind: isPlain ? "click" : "other" })
  if (await finishClick(look, context)) return
  const options = { ...context.wait.options, button, modifiers: modifiers && [...modifiers], position, force }
  await context.locate(target).click({ ...options, clickCount: count })
}

export const point = async (step: StepOf<"hover" | "tap">, context: StepContext): Promise<void> => {
  const { action, target, position, force } = step
  await awaitElement(context, target, { states: force ? [] : ["visible"] })
  await context.locate(target)[action]({ ...context.wait.options, position, force })
}

export const setChecked = async ({ action, target, force }: StepOf<"check" | "uncheck">, context: StepContext) => {
  await awaitElement(context, target)
  await context.locate(target)[action]({ ...context.wait.options, force })
}

export const drag = async ({ target, to, force }: StepOf<"drag">, context: StepContext): Promise<void> => {
  await awaitElement(context, target, { states: force ? [] : ["visible"] })
  const { page, teardown } = context.tabs
  const toucher = toucherOf(context, "to")
  if (toucher) await new ElementWatch(context.locate(to), {}, context.wait, undefined, toucher).next()
  try {
    await context.locate(target).dragTo(context.locate(to), { ...context.wait.options, force })
  } catch (error) {
    // The button is still down, and the page may serve another test.
    teardown.add(() => page.mouse.up())
    throw error
  }
}

export const scroll = async ({ target, to }: StepOf<"scroll">, context: StepContext): Promise<void> => {
  const { locate, tabs, wait } = context
  const place = { left: to?.x, top: to?.y, behavior: "instant" } as const
  if (!target) return tabs.page.evaluate((place) => scrollTo(place), place)
  await awaitElement(context, target)
  if (to) await locate(target).evaluate((element, place) => element.scrollTo(place), place, wait.options)
  else await locate(target).scrollIntoViewIfNeeded(wait.options)
}
