import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import type { ScanJob, ScannedPage } from "@vera/core/radar"
import type { Vault } from "@vera/core/steps"
import type { StepRunner } from "@vera/runner"
import type * as Effect from "effect/Effect"
import type { Crawled, CrawlOptions } from "./crawl/crawl.ts"
import type { Shown } from "./crawl/Visitor.ts"
import { digestOf } from "./page/digestOf.ts"

export interface ScanOptions extends Pick<CrawlOptions<ScannedPage>, "onPage" | "onProgress"> {
  readonly vault: Vault["Type"]
  /** A folder that exists, for the pictures of new and changed pages. Without it, none is taken. */
  readonly picturesDir?: string | undefined
}

/** A longer page takes seconds to paint, so only its top is shown. */
const tallestPx = 8000

const withPicture = async (page: ScannedPage, { tab, height, secrets, browsing }: Shown, folder: string) => {
  const view = tab.page.viewportSize()
  const still = view && (await browsing.picture(tab, secrets, height > view.height && height <= tallestPx))
  if (!still) return page
  const name = `${digestOf([page.url, page.digest])}.png`
  await writeFile(join(folder, name), still.png)
  return { ...page, picture: { name, width: view.width, height: still.isFullPage ? height : view.height } }
}

/** Scans an app in one of the runner's browsers. It keeps no page itself, so its memory does not grow with the app. */
export const scanApp = (
  runner: StepRunner,
  job: ScanJob,
  { vault, picturesDir, ...options }: ScanOptions
): Effect.Effect<Crawled, VeraError> =>
  runner.browse(job, vault, async (browsing) => {
    const { crawl } = await import("./crawl/crawl.ts")
    return crawl(job, browsing, {
      ...options,
      keep: async (page, shown) => (picturesDir === undefined ? page : withPicture(page, shown, picturesDir))
    })
  })
