// How long do the commands that run no test take, against Node's own start? The app needs a recorded map.
import { randomUUID } from "node:crypto"
import { borrowCheckout } from "./lib/checkout.mjs"
import { editFunctions, findFunctions } from "./lib/functions.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { run, succeeded } from "./lib/run.mjs"
import { runVera } from "./lib/runVera.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"

const options = readArguments("node bench/startup.mjs <app> [--source src] [--edits 20]", { source: "src", edits: 20 })
borrowCheckout(options.app)
const functions = findFunctions(options.app, options.source)
const targets = functions.filter((_, index) => index % Math.ceil(functions.length / options.edits) === 0)

const commands = {
  "node -e 0": () => run("node", ["-e", "0"]),
  "--help": () => runVera({ app: options.app }, ["--help"]),
  "check after a new edit": () => runVera(options, ["check"]),
  "check again, its analysis cached": () => runVera(options, ["check"])
}
const times = Object.fromEntries(Object.keys(commands).map((name) => [name, []]))

const { footprints, totalTests } = succeeded(await runVera(options, ["check", "--json"])).report
if (footprints.fresh !== totalTests) throw new Error('Record the app first, with "vera-agent test".')
for (const target of targets) {
  // No cache has seen this text, not even from an earlier run of the benchmark.
  const undo = editFunctions(options.app, [target], () => `globalThis.benchEdit = "${randomUUID()}"`)
  for (const [name, command] of Object.entries(commands)) times[name].push(succeeded(await command()).ms)
  undo()
}

for (const [name, own] of Object.entries(times))
  console.log(`${name}: ${describeTimes(own)}, ${(median(own) / median(times["node -e 0"])).toFixed(2)}×`)
