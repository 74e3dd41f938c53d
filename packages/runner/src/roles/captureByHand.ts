import { setTimeout as pause } from "node:timers/promises"
import { VeraError } from "@vera/core"
import type { Session } from "@vera/core/steps"
import type { Browser } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"
import { readContext, readTabStorage, type TabStorage } from "./readSession.ts"

const pollMs = 200

/** Shows the app to a person, and reads the session once they say that they have logged in or close the window. */
export const captureByHand = async (
  browser: Browser,
  url: string,
  whenDone: () => Promise<unknown>,
  signal: AbortSignal
): Promise<{ readonly session: Session; readonly landing: string }> => {
  const context = await browser.newContext({ viewport: null })
  const page = await context.newPage()
  await page.goto(url, { waitUntil: "commit" }).catch(() => {
    throw new VeraError({
      code: "app_did_not_start",
      message: `${new URL(url).origin} does not answer. Start the app.`
    })
  })
  let isDone = false
  let landing = url
  whenDone().then(() => {
    isDone = true
  })
  // A tab takes its sessionStorage with it when it closes, so that is read all along.
  const tabs: TabStorage = new Map()
  for (let isLast = false; !isLast && context.pages().length > 0; await pause(pollMs, undefined, { signal })) {
    isLast = isDone
    for (const tab of context.pages().filter((it) => it.url().startsWith("http"))) {
      await atBest(pollMs * 10, readTabStorage(tab, tabs))
      landing = tab.url()
    }
  }
  const session = await readContext(context, tabs).catch(() => {
    const message = "The browser quit before its session was read. Close only its window, or press Enter here."
    throw new VeraError({ code: "login_failed", message })
  })
  return { session, landing }
}
