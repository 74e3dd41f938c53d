// How do `check` and the map grow with a suite? Generates a repository in the given folder, unless it is there from an
// earlier run, and times `check` on diffs of 20 files. See docs/performance.md.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { borrowCheckout, git } from "./lib/checkout.mjs"
import { anyModule, generateRepository, seededRandom } from "./lib/generateRepository.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { run, succeeded } from "./lib/run.mjs"
import { runVera } from "./lib/runVera.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"

const options = readArguments("node bench/scale.mjs <folder> [--tests 5000] [--rounds 7] [--seed 1]", {
  tests: 5000,
  rounds: 7,
  seed: 1
})
const { app } = options
if (!existsSync(app)) await generateRepository(app, options.tests)
const { restore } = borrowCheckout(app)
const random = seededRandom(options.seed)

/** Twelve function bodies, four constants, two labels, a comment and a new file, none of them seen before. */
const makeDiff = () => {
  const unique = Date.now()
  const edits = [
    ...Array.from({ length: 12 }, () => [`input * ${2 + random(6)}`, `input * ${unique}`]),
    ...Array.from({ length: 4 }, () => ["LIMIT = 10", `LIMIT = ${unique}`]),
    ...Array.from({ length: 2 }, () => ['"Label ', `"Title ${unique} `]),
    ["export const", `// ${unique}\nexport const`]
  ]
  for (const [from, to] of edits) {
    const path = join(app, anyModule(random))
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to))
  }
  writeFileSync(join(app, `src/added${unique}.ts`), `export const added = ${unique}\n`)
}

const reportPeak =
  "--import=data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))"
const check = async () => succeeded(await runVera(options, ["check", "--json"]))

const first = await check()
const [bare, edited, repeated, selected] = [[], [], [], []]
let peakMb = 0
for (let round = 0; round <= options.rounds; round++) {
  makeDiff()
  if (round === options.rounds) {
    process.env.NODE_OPTIONS = reportPeak
    peakMb = Number(/peak (\d+)/.exec((await check()).stderr)[1]) / 1024
  } else {
    bare.push((await run(process.execPath, ["-e", "0"])).ms)
    const { ms, report } = await check()
    edited.push(ms)
    selected.push(report.tests.length)
    repeated.push((await check()).ms)
  }
  git(app, "clean", "--force", "--quiet", "src")
  restore()
}

const map = join(app, ".vera/cache/maps/default.json.gz")
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`
const against = (times) => `${describeTimes(times)}, ${(median(times) / median(bare)).toFixed(1)}× node -e 0`
console.log(
  `${first.report.totalTests} tests, ${git(app, "ls-files").split("\n").length} files; a median of ${median(selected)} tests selected`
)
console.log(`node -e 0: ${describeTimes(bare)}`)
console.log(`check after the edits: ${against(edited)}, peak memory ${peakMb.toFixed(0)} MB`)
console.log(`check again: ${against(repeated)}`)
console.log(
  `the first check of this run, which reads every import in a new repository: ${(first.ms / 1000).toFixed(1)} s`
)
console.log(`map: ${megabytes(statSync(map).size)} (${megabytes(gunzipSync(readFileSync(map)).length)} unpacked)`)
