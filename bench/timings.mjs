// What does recording cost, and how much sooner does a verdict come? Every run starts the app's `webServer` itself.
import { rmSync } from "node:fs"
import { join } from "node:path"
import { borrowCheckout, keepFolder } from "./lib/checkout.mjs"
import { describeFunction } from "./lib/functions.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { readTruth } from "./lib/readTruth.mjs"
import { succeeded } from "./lib/run.mjs"
import { runPlaywright } from "./lib/runPlaywright.mjs"
import { runVera } from "./lib/runVera.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"
import { timeBackwardEdit, timeBuiltEdit } from "./timings/timeEdit.mjs"

const given = readArguments(
  `node bench/timings.mjs <app> --truth <file> --url <the webServer's> [--pairs 3]
  [--build <command> [--output dist] [--rebuilds 2]]`,
  { truth: undefined, url: undefined, pairs: 3, build: "", output: "dist", rebuilds: 2 }
)
const requireNoServer = async () => {
  if (await fetch(given.url).catch(() => false))
    throw new Error(`Stop the server at ${given.url}: a run would reuse it.`)
}
const options = { ...given, requireNoServer }
const checkout = borrowCheckout(options.app)
const { breaking, testCount } = readTruth(options.truth, checkout)
const cache = join(options.app, ".vera/cache")

const timePlain = async () => succeeded(await runPlaywright(options)).ms
const timeRecording = async () => {
  rmSync(cache, { recursive: true, force: true })
  const { ms, report } = succeeded(await runVera(options, ["test", "--json"]))
  const passed = report.results.filter((it) => it.status === "passed").length
  if (passed !== testCount || report.recorded !== testCount)
    throw new Error(`Of ${testCount} tests, ${passed} passed and ${report.recorded} were recorded.`)
  return ms
}

const plain = { name: "playwright test", time: timePlain, times: [] }
const recording = { name: "vera-agent test", time: timeRecording, times: [] }
const verdicts = new Map()
let reset
for (let pair = 0; pair < options.pairs; pair++) {
  for (const side of pair % 2 === 0 ? [plain, recording] : [recording, plain]) {
    await requireNoServer()
    side.times.push(await side.time())
    console.error(`${Math.round(side.times.at(-1))} ms: ${side.name}`)
  }
  const restoreCache = keepFolder(cache)
  reset = () => {
    checkout.restore()
    restoreCache()
  }
  for (const target of breaking.filter((_, index) => index % options.pairs === pair))
    verdicts.set(target, await timeBackwardEdit(options, target, reset))
}

const fullMs = median(plain.times)
const times = Array.from(verdicts.values(), (it) => it.ms)
const testsRun = median(Array.from(verdicts.values(), (it) => it.report.results.length))
console.log(`${plain.name}: ${describeTimes(plain.times)}`)
console.log(`${recording.name}: ${describeTimes(recording.times)}, ${(median(recording.times) / fullMs).toFixed(3)}×`)
console.log(`  each time from an empty cache, with ${testCount} passes and ${testCount} footprints`)
console.log(`check --run: ${describeTimes(times)}, ${(fullMs / median(times)).toFixed(1)}× shorter`)
console.log(`  the median edit runs ${testsRun} tests`)

if (options.build) {
  keepFolder(join(options.app, options.output))
  const byTime = breaking.toSorted((a, b) => verdicts.get(a).ms - verdicts.get(b).ms)
  for (const target of byTime.slice(Math.floor((byTime.length - options.rebuilds) / 2)).slice(0, options.rebuilds)) {
    const { ms, report } = await timeBuiltEdit(options, target, reset)
    const [built, backwards] = [ms, verdicts.get(target).ms].map((it) => `${(it / 1000).toFixed(2)} s`)
    console.log(`after a real build: ${built} against ${backwards}, ${report.results.length} tests`)
    console.log(`  ${describeFunction(target)}`)
  }
}
