// The memory of a scan and its browser over a large site. Linux only.
// Usage: node bench/radarMemory.mjs [--pages 5000]. It measures a scan without pictures; --pictures takes minutes more.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { toKnownPage } from "@vera/core/radar"
import { scanApp } from "@vera/radar"
import { callerSetting, makeStepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import { startSite } from "./radar/startSite.mjs"

const { values } = parseArgs({ options: { pages: { type: "string", default: "5000" }, pictures: { type: "boolean" } } })
const total = Number(values.pages)
const site = await startSite(total)

/** Proportional set size, so that pages which processes share count once. */
const megabytesOf = (pid) => {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (it) => `${readFileSync(`/proc/${pid}/task/${it}/children`)}`.match(/\d+/g) ?? []
    )
    const own = /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`))[1] / 1024
    return children.filter((it) => Number(it) !== site.pid).reduce((sum, it) => sum + megabytesOf(it), own)
  } catch {
    return 0
  }
}

// Tabs are replaced every so many pages, so each figure is a mean over the fifth of the site that ends there.
const [stretch, samples, means] = [total / 5, [], []]
const startedAtMs = performance.now()
const onProgress = ({ pageCount }) => {
  if (pageCount % (stretch / 20) === 0) samples.push(megabytesOf(process.pid))
  if (pageCount % stretch !== 0) return
  means.push(samples.splice(0).reduce((sum, it, _, all) => sum + it / all.length, 0))
  console.log(
    `page ${pageCount}: ${means.at(-1).toFixed(0)} MB after ${((performance.now() - startedAtMs) / 1000).toFixed(0)} s`
  )
}
const folder = mkdtempSync(join(tmpdir(), "vera-bench-"))
const { vault, environment } = callerSetting({ baseUrl: site.url, environment: { radar: { maxPages: total } } })
// As the command does, it keeps what names each page.
const known = []
const options = {
  vault,
  onProgress,
  onPage: (it) => known.push(toKnownPage(it)),
  picturesDir: values.pictures && folder
}
const scanning = Effect.flatMap(makeStepRunner({ artifactsDir: folder, workers: 1 }), (runner) =>
  scanApp(runner, { environment, seeds: [], known: [] }, options)
)
await Effect.runPromise(Effect.scoped(scanning))
rmSync(folder, { recursive: true })
console.log(`${known.length} pages. The end is ${(means.at(-1) / means[0]).toFixed(2)}× the first fifth.`)
process.exit()
