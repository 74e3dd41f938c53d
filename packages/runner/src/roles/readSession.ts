import { Session } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import type { BrowserContext, Page } from "playwright-core"
import { atOrigins } from "./atOrigins.ts"

/** The entries of sessionStorage, by origin. */
export type TabStorage = Map<string, ReadonlyArray<{ readonly name: string; readonly value: string }>>

/** Adds the sessionStorage of the document that a page shows. */
export const readTabStorage = async (page: Page, into: TabStorage): Promise<void> => {
  const [origin, entries] = await page.evaluate(
    () => [location.origin, Object.entries(sessionStorage).map(([name, value]) => ({ name, value }))] as const
  )
  into.set(origin, entries)
}

/** A context's cookies, localStorage and IndexedDB, with the sessionStorage that was read from its tabs. */
export const readContext = async (context: BrowserContext, tabs: TabStorage): Promise<Session> => {
  const state = Schema.decodeUnknownSync(Session)(await context.storageState({ indexedDB: true }))
  const origins = new Map(state.origins.map((it) => [it.origin, it]))
  for (const [origin, sessionStorage] of tabs)
    if (sessionStorage.length > 0)
      origins.set(origin, { origin, localStorage: [], ...origins.get(origin), sessionStorage })
  return { cookies: state.cookies, origins: [...origins.values()] }
}

/** All that a page holds of a login. It may take the page elsewhere, to read the sessionStorage of `origins`. */
export const readSession = async (page: Page, origins: Iterable<string>): Promise<Session> => {
  const tabs: TabStorage = new Map()
  if (page.url().startsWith("http")) await readTabStorage(page, tabs)
  const others = [...new Set(origins)].filter((origin) => !tabs.has(origin)).map((origin) => ({ origin }))
  await atOrigins(page, others, () => readTabStorage(page, tabs))
  return readContext(page.context(), tabs)
}
