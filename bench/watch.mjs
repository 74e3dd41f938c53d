// Times "vera-agent watch" from a save to its first test, beside plain Playwright from its start to its first test.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { borrowCheckout, keepFolder } from "./lib/checkout.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { succeeded } from "./lib/run.mjs"
import { runPlaywright } from "./lib/runPlaywright.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"

const options = readArguments(
  "node bench/watch.mjs <recorded app> --file <path> --after <text that opens a function's body> --test <file:line> [--saves 5]",
  { file: undefined, after: undefined, test: undefined, saves: 5 }
)
const debounceMs = 500
/** Time for the watch to make ready for the next save, so that neither side is timed against that work. */
const restMs = 3000

const here = (path) => fileURLToPath(new URL(path, import.meta.url))
const reporter = `--reporter=${here("watch/reporter.cjs")}`
const folder = mkdtempSync(join(tmpdir(), "vera-bench-"))
const env = { BENCH_TIMES: join(folder, "times") }
process.on("exit", () => rmSync(folder, { recursive: true }))

/** Does `work`, and gives the time from its start to each of the reporter's first notes. */
const timed = async (work, lessMs) => {
  writeFileSync(env.BENCH_TIMES, "")
  const startedAtMs = Date.now()
  await work()
  const notes = readFileSync(env.BENCH_TIMES, "utf8")
  const until = (name) => Number(new RegExp(`${name} (\\d+)`).exec(notes)?.[1]) - startedAtMs - lessMs
  if (Number.isNaN(until("test"))) throw new Error("No test started.")
  return { test: until("test"), page: until("page") }
}

borrowCheckout(options.app)
keepFolder(join(options.app, ".vera/cache/maps"))
const file = join(options.app, options.file)
const original = readFileSync(file, "utf8")
if (!original.includes(options.after)) throw new Error(`${options.file} does not hold "${options.after}".`)

const args = ["watch", ".", "--affected", `--debounce=${debounceMs}`, "--", reporter, ...options.playwrightArgs]
const watch = spawn(here("../node_modules/.bin/vera-agent"), args, {
  cwd: options.app,
  env: { ...process.env, ...env },
  stdio: ["ignore", "pipe", "inherit"]
})
process.on("exit", () => watch.kill())
const lines = createInterface(watch.stdout)[Symbol.asyncIterator]()
const printed = async (pattern) => {
  const { value, done } = await lines.next()
  if (done || /^(REFUSED|ERROR|No test was run)/.test(value)) throw new Error(`The watch ran nothing: ${value}`)
  return pattern.test(value) ? console.error(value) : printed(pattern)
}
const save = (number) => {
  writeFileSync(
    file,
    original.replace(options.after, () => `${options.after} console.debug(${number});`)
  )
  return printed(/^(PASS|FAIL|INCOMPLETE)/)
}
const plain = async () => succeeded(await runPlaywright(options, [reporter, options.test], env))

await printed(/^Watching/)
// Playwright's first run fills its cache of compiled specs.
await plain()
const samples = []
for (let number = 0; number < options.saves; number++) {
  const playwright = await timed(plain, 0)
  const vera = await timed(() => save(number), debounceMs)
  samples.push({ playwright, vera })
  await sleep(restMs)
}
watch.kill()
await once(watch, "exit")

console.log("| Until | `playwright test` | `watch`, after the debounce | Ratio |\n| --- | --- | --- | --- |")
for (const [key, label] of Object.entries({ test: "The first test starts", page: "The first page is requested" })) {
  const [playwright, vera] = ["playwright", "vera"].map((side) => samples.map((it) => it[side][key]))
  const ratio = (median(vera) / median(playwright)).toFixed(2)
  console.log(`| ${label} | ${describeTimes(playwright)} | ${describeTimes(vera)} | ${ratio} |`)
}
