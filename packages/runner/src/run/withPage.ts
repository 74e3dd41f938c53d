import type { Page } from "playwright-core"
import type { Facts } from "../channel/Facts.ts"
import type { BrowserDriver, PageRequest } from "../driver/BrowserDriver.ts"
import { noteRequest, noteResponse } from "../inside/traffic.ts"
import { noteRead } from "../inside/watchReads.ts"
import type { StepObserver } from "../steps/StepObserver.ts"

export interface PageUse<A> {
  readonly driver: BrowserDriver["Type"]
  /** Undefined for work that needs no browser. */
  readonly request: PageRequest | undefined
  readonly facts: Facts | undefined
  /** Whether work with this result has surely left nothing running in the page. */
  readonly isSound: (result: A) => boolean
}

/** Lends a page for some work, and credits `facts` with what the page and the app's servers do meanwhile. */
export const withPage = async <A>(
  { driver, request, facts, isSound }: PageUse<A>,
  use: (page: Page | undefined) => Promise<A>
): Promise<A> => {
  const lease = request && (await driver.lease({ ...request, facts }))
  const startedAtMs = Date.now()
  const state = { isSound: false }
  try {
    const result = await use(lease?.page)
    state.isSound = isSound(result)
    return result
  } finally {
    await lease?.release(state)
    facts?.add("during", `${startedAtMs} ${Date.now()}`)
  }
}

/** Notes what steps do outside the browser. */
export const footprintObserver = (root: string, facts: Facts): StepObserver => ({
  onExchange: ({ request: { method, url }, response: { headers } }) => {
    facts.add("visited", new URL(url).origin)
    noteRequest(facts, method, url)
    noteResponse(facts, { url, headers })
  },
  onRead: (path) => noteRead(facts, root, path)
})
