// Plants failures of known cause in the shop and it-tools, and counts how many of them triage labels rightly.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { git } from "./lib/checkout.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { runVera } from "./lib/runVera.mjs"
import { commit, plant } from "./triage/plant.mjs"
import { stages } from "./triage/stages.mjs"

const options = readArguments(
  "node bench/triage.mjs <it-tools, built with source maps> [--only shop|it-tools] [--work <folder to keep>] [--waitMs 2000] [--blind]",
  { only: "", work: "", waitMs: 2000, blind: false }
)
const work = options.work ? resolve(options.work) : mkdtempSync(join(tmpdir(), "vera-bench-"))
mkdirSync(work, { recursive: true })
if (!options.work) process.on("exit", () => rmSync(work, { recursive: true }))

const measure = async (name, { app, batches, playwrightArgs, serve, finds, filterOf = (test) => test }) => {
  const runTests = async (faults, { rules = [], isEdited = false, retries = 0 } = {}) => {
    Object.assign(process.env, await serve(rules, isEdited))
    const stage = { app, playwrightArgs: [...playwrightArgs, "--workers=2", `--retries=${retries}`] }
    const tests = new Set(faults.map(({ test }) => filterOf(test)))
    const { report } = await runVera(stage, ["test", "--json", `--retries=${retries}`, ...tests])
    if (!report.results) throw new Error(report.exitReason)
    console.error(`${name}: ${report.exitReason}`)
    return report.results
  }
  await runTests(batches.flatMap(({ faults }) => faults))

  const rows = []
  for (const [index, { faults, retries }] of batches.entries()) {
    git(app, "checkout", "--quiet", "main")
    const all = (key) => faults.flatMap((fault) => fault[key] ?? [])
    if (all("onBase").length > 0) {
      plant(app, all("onBase"))
      commit(app, "Break the base")
      await runTests(faults, { isEdited: true })
    }
    git(app, "checkout", "--quiet", "-b", `batch-${index}`)
    plant(app, all("edits"))
    commit(app, "Plant faults")
    const results = await runTests(faults, { rules: all("weather"), isEdited: all("edits").length > 0, retries })
    for (const { label, what, test, isHeldBack = false } of faults) {
      const result = results.find((it) => finds(test, it))
      rows.push({ label, what, isHeldBack, result })
      const { triage, status } = result
      if (!(isHeldBack && options.blind))
        console.error(
          `  ${triage?.label === label ? "right" : "WRONG"}  ${label}, ${what}: ${triage ? `${triage.label}, ${triage.cause}` : status}`
        )
    }
    writeFileSync(join(work, `${name}.json`), JSON.stringify(rows, null, 2))
  }
  return rows
}

const rows = []
for (const [name, open] of Object.entries(stages)) {
  if (options.only && options.only !== name) continue
  const stage = await open({ ...options, work })
  rows.push(...(await measure(name, stage).finally(stage.close)))
}

console.log("| Faults | Planted | Right | `unknown` | Another label | App bugs called a flake or a test bug |")
console.log("| --- | --- | --- | --- | --- | --- |")
for (const isHeldBack of options.blind ? [false] : [false, true]) {
  const part = rows.filter((row) => row.isHeldBack === isHeldBack)
  const counts = [
    () => true,
    (given, label) => given === label,
    (given) => given === "unknown",
    (given, label) => given !== label && given !== "unknown",
    (given, label) => label === "app-bug" && (given === "flake" || given === "test-bug")
  ].map((fits) => part.filter(({ result, label }) => fits(result.triage?.label, label)).length)
  console.log(`| ${isHeldBack ? "Held back" : "Seen"} | ${counts.join(" | ")} |`)
}
