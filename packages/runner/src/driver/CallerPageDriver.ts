import { usageError } from "@vera/core"
import * as Layer from "effect/Layer"
import type { Page } from "playwright-core"
import { BrowserDriver, type Lease, type PageRequest } from "./BrowserDriver.ts"
import { contextOptions } from "./contextOptions.ts"

const lease = async (page: Page, { emulation }: PageRequest): Promise<Lease> => {
  if (page.isClosed()) throw usageError("The page that was given to the runner is closed. Give it one that is open.")
  const { viewport, colorScheme, ...rest } = emulation
  const fixed = Object.entries(rest).flatMap(([name, value]) => (value === undefined ? [] : `"${name}"`))
  if (fixed.length > 0)
    throw usageError(
      `A page that already exists cannot emulate ${fixed.join(", ")}. Set that on its context, and leave it out of "emulate".`
    )
  const ownViewport = page.viewportSize()
  if (viewport) await page.setViewportSize(viewport)
  if (colorScheme) await page.emulateMedia({ colorScheme })

  return {
    page,
    release: async ({ isSound }) => {
      const restoring = Promise.allSettled([
        viewport && ownViewport && page.setViewportSize(ownViewport),
        colorScheme && page.emulateMedia({ colorScheme: null })
      ])
      // A hung page never answers.
      if (isSound) await restoring
    }
  }
}

const leasePrivate = async (own: Page, request: PageRequest): Promise<Lease> => {
  const browser = own.context().browser()
  if (!browser) throw usageError("A role is checked in a context of its own, which this page's browser cannot open.")
  const context = await browser.newContext(await contextOptions(request))
  return { page: await context.newPage(), release: () => context.close().catch(() => {}) }
}

/** Runs every test in a page that the caller owns, one at a time. It neither cleans the page nor closes it. */
export const CallerPageDriver = (page: Page): Layer.Layer<BrowserDriver> =>
  Layer.succeed(BrowserDriver, {
    capacity: 1,
    prepare: () => {},
    lease: (request) => (request.isPrivate ? leasePrivate : lease)(page, request)
  })
