import { expectsPresence, findsNothing, type Step, type StepOf } from "@vera/core/steps"
import { awaitElement } from "./elements/awaitElement.ts"
import { awaitExpectation } from "./elements/expectation.ts"
import { dispatch, fill, moveFocus, press, select, type } from "./elements/input.ts"
import { click, drag, point, scroll, setChecked } from "./elements/pointer.ts"
import { store } from "./elements/store.ts"
import { http, setCookie } from "./http/httpStep.ts"
import { awaitRequest, stub, watchRequest } from "./network/requestSteps.ts"
import { frameUrl, refusal } from "./origins.ts"
import { holdKey, mouse } from "./page/devices.ts"
import { download, upload } from "./page/files.ts"
import { closeTab, goto, navigating, openTab, switchTab, wait } from "./page/navigation.ts"
import { script } from "./page/script.ts"
import type { StepContext } from "./StepContext.ts"
import { StepFailed } from "./StepFailed.ts"
import { refuseStrayTestId } from "./target/strayTestId.ts"

/** The interpreter runs the steps that hold others itself, and refuses a test that holds `unconverted`. */
export type SimpleStep = Exclude<Step, { readonly action: "use" | "unconverted" } | { readonly steps: unknown }>
type Action = SimpleStep["action"]
type StepsByAction = { [Name in Action]: StepOf<Name> }

const actions: { [Name in Action]: (step: StepsByAction[Name], context: StepContext) => unknown } = {
  ...{ goto, openTab, switchTab, wait, click, hover: point, tap: point, check: setChecked, uncheck: setChecked },
  ...{ drag, scroll, fill, type, press, select, focus: moveFocus, blur: moveFocus, dispatch, upload, download },
  ...{ script, store, http, setCookie, stub, watchRequest, awaitRequest },
  reload: ({ waitUntil }, { tabs, wait }) => navigating(tabs.page.reload({ ...wait.options, waitUntil })),
  back: (_, { tabs, wait }) => navigating(tabs.page.goBack(wait.options)),
  forward: (_, { tabs, wait }) => navigating(tabs.page.goForward(wait.options)),
  ...{ key: holdKey, mouse },
  fail: ({ message }) => {
    throw new StepFailed("assertion", message)
  },
  closeTab: (_, context) => closeTab(context),
  viewport: ({ width, height }, { tabs }) => tabs.page.setViewportSize({ width, height }),
  clearCookies: ({ name }, { cookies }) => cookies.clear(name),
  permissions: ({ grant }, { tabs }) => tabs.context.grantPermissions(grant),
  dialog: (step, { tabs, sendsSecret, setting }) =>
    tabs.dialogs.prepare({
      step,
      // A dialog does not say which frame opened it, so every frame must be the app's.
      refuse: sendsSecret
        ? (dialog) =>
            (dialog.page()?.frames() ?? [null])
              .map((frame) => refusal(frameUrl(frame), setting.environment))
              .find(Boolean)
        : undefined
    }),
  screenshot: async ({ target, name, fullPage }, context) => {
    if (target) await awaitElement(context, target, { states: ["visible"] })
    const shot = { page: context.tabs.page, locator: target && context.locate(target), name, fullPage }
    await context.setting.observer?.onScreenshot?.(shot, context.event)
  },
  expect: async (step, context) => {
    const failed = await awaitExpectation(step, context)
    if (failed) throw failed
    if (!expectsPresence(step)) await refuseStrayTestId(step.target, context)
    const { test } = context.setting
    if (step.target && context.tabs.page.url() === "about:blank" && !test.importedFrom && findsNothing(test))
      throw new StepFailed("assertion", `No page is open, so any element is absent. Start with a "goto".`)
  },
  set: ({ variables }, { scope }) => {
    for (const [name, value] of Object.entries(variables)) scope.set(name, scope.expand(value))
  }
}

export const perform = async <Name extends Action>(action: Name, step: StepsByAction[Name], context: StepContext) =>
  actions[action](step, context)

const passive: ReadonlySet<Step["action"]> = new Set([
  ...(["expect", "store", "set", "use", "if", "wait", "screenshot", "http", "dialog", "switchTab"] as const),
  ...(["stub", "watchRequest", "awaitRequest", "try", "retry", "repeat", "fail"] as const)
])

/** Whether a step may make the page send requests or start downloads, which the next steps can then await. */
export const isAction = (step: Step): boolean =>
  step.action === "download" ? step.target !== undefined : !passive.has(step.action)
