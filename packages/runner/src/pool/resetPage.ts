import type { Page } from "playwright-core"
import type { CdpTap } from "../browser/CdpTap.ts"
import type { Residue } from "./Residue.ts"

/** A Chromium page, with the means to see and to speak past Playwright. */
export interface Tapped {
  readonly page: Page
  readonly tap: CdpTap
  readonly residue: Residue
  readonly isHeadless: boolean
}

/** About what a new context costs. */
const patienceMs = 200
const leaveTimeoutMs = 3000
const blank = "about:blank"
const hasRegistrations = "navigator.serviceWorker?.getRegistrations().then((all) => all.length > 0, () => false)"

const sender =
  ({ tap, residue }: Tapped) =>
  async <Result = object>(method: string, params?: object) => {
    const result = await tap.send<Result>(residue.pageSession, method, params)
    if (!result) throw new Error(`${method} failed`)
    return result
  }

const turnBlank = (tapped: Tapped, method: string, params: object) =>
  Promise.all([
    tapped.page.waitForEvent("framenavigated", {
      predicate: (frame) => frame === tapped.page.mainFrame() && frame.url() === blank,
      timeout: leaveTimeoutMs
    }),
    sender(tapped)(method, params)
  ])

/**
 * Ends the document's timers and workers, and lets its unload handlers run. The page goes by itself, since only then
 * does the blank document keep the app's origin, from which alone sessionStorage can be reached.
 */
export const leaveDocument = async (tapped: Tapped): Promise<boolean> => {
  const { residue } = tapped
  await residue.until(() => ![...residue.requests.values()].includes(residue.pageSession), patienceMs)
  // A service worker that is still being registered has no target yet.
  const asked = { expression: hasRegistrations, awaitPromise: true }
  const { result } = await sender(tapped)<{ result: { value?: unknown } }>("Runtime.evaluate", asked)
  if (result.value === true) residue.doubt ??= "a service worker"
  await turnBlank(tapped, "Runtime.evaluate", { expression: `location.replace("${blank}")` })
  return true
}

const emptyTab = `localStorage.clear(), sessionStorage.clear(), name = "", origin`
const emptyClipboard = `document.oncopy = (event) => (event.clipboardData.setData("text/plain", ""), false), document.execCommand("copy")`

/** Undoes all that a test did to a page that has left its document. Resolves to whether that is sure. */
export const wipe = async (tapped: Tapped): Promise<boolean> => {
  const { page, residue, isHeadless } = tapped
  const { origin, workers, requests } = residue
  const context = page.context()
  const send = sender(tapped)
  const evaluate = async (expression: string, userGesture = false) =>
    (await send<{ result: { value?: unknown } }>("Runtime.evaluate", { expression, userGesture })).result.value

  const forgetTab = async () => {
    // A headed browser has the user's own clipboard.
    if (isHeadless && (residue.hasMovedPointer || residue.hasPressedKeys)) await evaluate(emptyClipboard, true)
    // A blank document of the app's origin would show in the next one's `navigation.entries()`.
    await turnBlank(tapped, "Page.navigate", { url: blank, transitionType: "other" })
    // Chromium can answer before it has made the new document its own, and holds back a script until it has.
    if ((await evaluate("origin")) !== "null") residue.doubt ??= "a blank page of the app's origin"
    await send("Page.resetNavigationHistory")
  }

  if (!residue.isResettable) return false
  // Whatever still runs could write after the wipe.
  if (!(await residue.until(() => workers.size + requests.size === 0, patienceMs))) return false
  if (residue.orphans.size > 0) return false
  if (origin && (await evaluate(emptyTab)) !== origin) return false
  await Promise.all([
    origin && send("Storage.clearDataForOrigin", { origin, storageTypes: "all" }),
    context.clearCookies(),
    send("Network.clearBrowserCache"),
    // Turning the cache off empties the renderer's own.
    send("Network.setCacheDisabled", { cacheDisabled: true }),
    send("Network.setCacheDisabled", { cacheDisabled: false }),
    page.clearConsoleMessages(),
    page.clearPageErrors(),
    residue.hasRoutes && Promise.all([page, context].map((it) => it.unrouteAll({ behavior: "ignoreErrors" }))),
    residue.hasMovedPointer && page.mouse.move(-1, -1),
    forgetTab()
  ])
  Object.assign(residue, { hasRoutes: false, hasMovedPointer: false, hasPressedKeys: false })
  return residue.isResettable && workers.size === 0
}
