// Does selection leave out a test that a change breaks? With `--build`, it first gathers the truth into a file.
import { check } from "@vera/impact"
import { borrowCheckout } from "./lib/checkout.mjs"
import { describeFunction, editFunctions } from "./lib/functions.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { readTruth } from "./lib/readTruth.mjs"
import { succeeded } from "./lib/run.mjs"
import { runVera, testKey } from "./lib/runVera.mjs"
import { mean, median } from "./lib/statistics.mjs"
import { gatherTruth } from "./misses/gatherTruth.mjs"

const options = readArguments(
  `node bench/misses.mjs <app> --truth <file> [--keep-map] [--widest 5]
  to gather the truth: --build <command> [--source src] [--output dist] [--faults 35] [--shared 5] [--per-run 1]
  [--test-timeout 10000] [--seed 1] [--truth-only]`,
  {
    ...{ truth: undefined, "keep-map": false, "truth-only": false, build: "", source: "src", output: "dist" },
    ...{ faults: 35, shared: 5, "per-run": 1, "test-timeout": 10_000, seed: 1, widest: 5 }
  }
)
const { app, playwrightArgs } = options
const checkout = borrowCheckout(app)

if (options.build) await gatherTruth(options, checkout)
if (options["truth-only"]) process.exit()
const truth = readTruth(options.truth, checkout)

if (!options["keep-map"]) succeeded(await runVera(options, ["test"]))
const untouched = succeeded(await runVera(options, ["check", "--json"])).report
if (untouched.tests.length > 0) throw new Error("Tests are selected with no edit, which would hide misses.")

/** Seeds each case's fault in the source, alone, and compares the selection with the tests that it `needs`. */
const compare = async (title, cases, select) => {
  const rows = []
  for (const { target, needs } of cases) {
    const undo = editFunctions(app, [target], () => 'throw new Error("seeded fault")')
    const selected = (await select().finally(undo)).tests.map(testKey)
    rows.push({ target, needs, selected, missed: needs.filter((key) => !selected.includes(key)) })
  }
  const total = (count) => rows.reduce((sum, row) => sum + count(row), 0)
  const averages = (count) => `median ${median(rows.map(count))}, mean ${mean(rows.map(count)).toFixed(2)}`
  const surplus = (row) => row.selected.length - row.target.enteredBy.length
  console.log(`\n${title}: ${rows.length}, in ${new Set(rows.map((row) => row.target.file)).size} files`)
  console.log(`  missed ${total((row) => row.missed.length)} of ${total((row) => row.needs.length)} needed tests`)
  console.log(`  tests that entered: ${averages((row) => row.target.enteredBy.length)}`)
  console.log(`  tests selected:     ${averages((row) => row.selected.length)}`)
  console.log(`  exactly the tests that entered: ${total((row) => surplus(row) === 0 && row.missed.length === 0)}`)
  for (const row of rows.toSorted((a, b) => surplus(b) - surplus(a)).slice(0, options.widest))
    if (surplus(row) > 0) console.log(`  ${surplus(row)} more than entered: ${describeFunction(row.target)}`)
  for (const { target, missed } of rows)
    for (const key of missed) {
      console.log(`  MISSED ${describeFunction(target)}: ${key}`)
      process.exitCode = 1
    }
}

console.log(`${truth.testCount} tests, ${truth.functions.length} functions, ${truth.faults.length} faults tried`)
await compare(
  "Faults that break a test",
  truth.breaking.map((target) => ({ target, needs: target.failed })),
  async () => succeeded(await runVera(options, ["check", "--json"])).report
)
const everyFunction = truth.functions.map((target) => ({ target, needs: target.enteredBy }))
const inProcess = () => check({ cwd: app, playwrightArgs })
await compare(
  "Functions that a test enters",
  everyFunction.filter((it) => it.needs.length > 0),
  inProcess
)
await compare(
  "Functions that no test enters",
  everyFunction.filter((it) => it.needs.length === 0),
  inProcess
)
