// Times `vera-agent test` on step tests against Playwright Test on the same tests, as whole commands, and checks that
// their verdicts agree. Each side starts the app itself, unless `--running` has it serve both.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import { isDeepStrictEqual } from "node:util"
import { killGroup } from "@vera/runner"
import { readArguments } from "./lib/readArguments.mjs"
import { runPlaywright } from "./lib/runPlaywright.mjs"
import { runVera } from "./lib/runVera.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"
import { broken } from "./steps/describe.mjs"
import { stage } from "./steps/stage.mjs"

const options = readArguments(
  "node bench/steps.mjs <built app> --suite shop|it-tools [--runs N] [--against reuse:2,fresh:3] [--failing] [--running] [--block-service-workers]",
  {
    suite: undefined,
    runs: 1,
    against: "reuse:2",
    failing: false,
    running: false,
    "block-service-workers": false
  }
)
const { default: described } = await import(`./steps/${options.suite}.mjs`)
const isBroken = (at) => options.failing && at % 7 === 3
const tests = described.tests.map((test, at) => (isBroken(at) ? broken(test, at) : test))
const wanted = Object.fromEntries(tests.map(({ name }, at) => [name, isBroken(at) ? "failed" : "passed"]))
const emulate = options["block-service-workers"] ? { serviceWorkers: "block" } : undefined
const app = await stage(options.app, { ...described, tests }, { isRunning: options.running, emulate })

const specFolder = app.writeSpecs()

if (options.running) {
  const env = { ...process.env, ...app.variables }
  const server = spawn(app.command, { cwd: app.root, env, shell: true, detached: true, stdio: "ignore" })
  process.on("exit", () => killGroup(server.pid))
  void once(server, "exit").then(() => process.exit(1))
  while (!(await fetch(app.baseUrl).catch(() => false))) await sleep(100)
}

const specsIn = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsIn)]

const playwright = (setting) => async () => {
  const [contexts, workers] = setting.split(":")
  const args = [`--workers=${workers}`, "--reporter=json"]
  const { ms, stdout } = await runPlaywright({ app: specFolder, playwrightArgs: [] }, args, {
    REUSE: contexts === "reuse" ? "1" : ""
  })
  const specs = specsIn(JSON.parse(stdout)).filter(({ title }) => title !== "login")
  return {
    ms,
    verdicts: specs.map(({ title, tests: [{ results }] }) => [title, results[0]?.status, results[0]?.error?.message])
  }
}

const vera = async () => {
  const { ms, report } = await runVera({ app: app.root }, ["test", "--json"])
  if (report.recorded !== tests.length)
    throw new Error(`Not every test has a footprint: ${JSON.stringify(report).slice(0, 2000)}`)
  return { ms, verdicts: report.results.map(({ name, status, message }) => [name, status, message]) }
}

const sides = [
  ["vera-agent test", vera],
  ...options.against
    .split(",")
    .filter(Boolean)
    .map((it) => [`playwright test, ${it}`, playwright(it)])
]
const times = sides.map(() => [])
for (let round = 0; round < options.runs; round++)
  for (const [at, [name, runSide]] of sides.entries()) {
    const { ms, verdicts } = await runSide()
    times[at].push(ms)
    if (isDeepStrictEqual(Object.fromEntries(verdicts), wanted)) continue
    console.error(
      `${name} gave wrong verdicts:`,
      verdicts.filter(([test, status]) => wanted[test] !== status)
    )
    process.exitCode = 1
  }

const failing = Object.values(wanted).filter((it) => it === "failed").length
console.log(`${tests.length} tests, of which ${failing} fail. The verdicts ${process.exitCode ? "differ" : "agree"}.`)
for (const [at, [name]] of sides.entries())
  console.log(`${name}: ${describeTimes(times[at])}, ${(median(times[at]) / median(times[0])).toFixed(2)}×`)
process.exit()
