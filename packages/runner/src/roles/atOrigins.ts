import type { Page } from "playwright-core"

const emptyPath = "/.vera-session"

/** Unlike `goto`, this adds nothing to the tab's history. */
const replace = (page: Page, url: string) =>
  Promise.all([
    page.waitForURL(url, { waitUntil: "commit" }),
    page.evaluate((it) => void setTimeout(() => location.replace(it)), url)
  ])

/**
 * Shows an empty page of each origin in turn, which reaches its storage without a request or any of the app's code.
 * It must be the tab that the test uses, since sessionStorage belongs to a tab. The tab ends blank.
 */
export const atOrigins = async <Place extends { readonly origin: string }>(
  page: Page,
  places: ReadonlyArray<Place>,
  use: (place: Place) => Promise<void>
): Promise<void> => {
  if (places.length === 0) return
  const isEmptyPage = (url: URL) => url.pathname === emptyPath
  await page.route(isEmptyPage, (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' })
  )
  try {
    for (const place of places) {
      await replace(page, place.origin + emptyPath)
      await use(place)
    }
    await replace(page, "about:blank")
  } finally {
    await page.unroute(isEmptyPage)
  }
}
