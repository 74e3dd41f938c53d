import type { Session } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { atOrigins } from "./atOrigins.ts"

/** Logs a clean page in. It leaves no script or route behind, so the page can be reset and used again. */
export const restoreSession = async (page: Page, { cookies, origins }: Session): Promise<void> => {
  // Only Playwright can read its form of IndexedDB. That takes a page of its own, so other sessions go without.
  const hasDatabases = origins.some((it) => it.indexedDB?.length)
  if (hasDatabases)
    await page.context().setStorageState({
      cookies: [...cookies],
      origins: origins.map(({ sessionStorage, ...rest }) => ({ ...rest, localStorage: [...rest.localStorage] }))
    })
  else if (cookies.length > 0) await page.context().addCookies(cookies)

  const places = origins
    .map((it) => ({ origin: it.origin, local: hasDatabases ? [] : it.localStorage, tab: it.sessionStorage ?? [] }))
    .filter(({ local, tab }) => local.length + tab.length > 0)
  await atOrigins(page, places, (place) =>
    page.evaluate(({ local, tab }) => {
      for (const { name, value } of local) localStorage.setItem(name, value)
      for (const { name, value } of tab) sessionStorage.setItem(name, value)
    }, place)
  )
}
