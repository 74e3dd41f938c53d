// Pages per second of a scan and of Crawlee's PlaywrightCrawler, on one site with one Chromium, launch included.
// Usage: node bench/radarSpeed.mjs --crawlee <folder with @crawlee/playwright> [--url <app>] [--pages 150] [--concurrency 2,4]
import { mkdtempSync, rmSync } from "node:fs"
import { createRequire } from "node:module"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { createRadar } from "@vera/radar"
import { findChromium } from "@vera/runner"
import { startSite } from "./radar/startSite.mjs"

const text = (value) => ({ type: "string", default: value })
const { values } = parseArgs({
  options: { crawlee: text("."), url: text(""), pages: text("150"), concurrency: text("2,4") }
})
const pages = Number(values.pages)
const url = values.url || (await startSite(pages)).url
const { Configuration, PlaywrightCrawler } = createRequire(join(resolve(values.crawlee), "peer.js"))(
  "@crawlee/playwright"
)

const timed = async (name, work) => {
  const startedAtMs = performance.now()
  const count = await work()
  const seconds = (performance.now() - startedAtMs) / 1000
  console.log(`${name}: ${count} pages in ${seconds.toFixed(1)} s, ${(count / seconds).toFixed(1)} per second`)
  return count / seconds
}

const picturesDir = mkdtempSync(join(tmpdir(), "vera-bench-"))
let baseline = []
const scan = async () => {
  const radar = createRadar({ baseUrl: url, environment: { radar: { maxPages: pages } } })
  const { absorbed, changes, pageCount } = await radar.scan({ baseline, picturesDir }).finally(radar.close)
  if (baseline.length === 0) baseline = absorbed
  if (changes.length > 0) console.log(changes.map((it) => `  ${it.pattern}: ${it.summary}`).join("\n"))
  return pageCount
}
const first = await timed("Vera, first scan, with a picture of each page", scan)
const later = await timed("Vera, later scan", scan)
rmSync(picturesDir, { recursive: true })

// Crawlee gets its fastest settings, and only collects links: it reads no structure and takes no picture.
const crawlee = (concurrency) => async () => {
  const crawler = new PlaywrightCrawler(
    {
      ...{ minConcurrency: concurrency, maxConcurrency: concurrency, maxRequestsPerCrawl: pages },
      browserPoolOptions: { useFingerprints: false },
      launchContext: {
        launchOptions: { executablePath: findChromium({ isHeadless: true })?.path, serviceWorkers: "block" }
      },
      requestHandler: async ({ page, enqueueLinks }) => {
        await page.locator("a[href]").first().waitFor({ state: "attached" })
        await enqueueLinks()
      }
    },
    new Configuration({ persistStorage: false, logLevel: "ERROR", storageClientOptions: { persistStorage: false } })
  )
  const { requestsFinished } = await crawler.run([url])
  await (await crawler.getRequestQueue()).drop()
  return requestsFinished
}
let best = 0
for (const concurrency of values.concurrency.split(",").map(Number))
  best = Math.max(best, await timed(`Crawlee, ${concurrency} at once`, crawlee(concurrency)))
console.log(
  `Against Crawlee's best: first scan ${(first / best).toFixed(1)}×, later scan ${(later / best).toFixed(1)}×`
)
process.exit()
