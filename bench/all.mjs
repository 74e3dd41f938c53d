// Runs the benchmarks one after another, and names each that failed or was left out for want of an outside input.
// Usage: node bench/all.mjs [--inputs <file>] [name...]
// The file is JSON that gives a benchmark the arguments of more runs: { "relocate": [["../similo", "--fit"]] }
import { execSync, spawnSync } from "node:child_process"
import { readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { copyShop } from "../scripts/copyShop.mjs"

const { values, positionals } = parseArgs({ options: { inputs: { type: "string" } }, allowPositionals: true })
const given = values.inputs ? JSON.parse(readFileSync(values.inputs, "utf8")) : {}
const known = readdirSync(import.meta.dirname).flatMap((file) => /^(?!all\.)(\w+)\.mjs$/.exec(file)?.[1] ?? [])
const unknown = [...positionals, ...Object.keys(given)].filter((name) => !known.includes(name))
if (unknown.length > 0) throw new Error(`There is no benchmark ${unknown.join(", ")}. Choose from ${known.join(", ")}.`)

const { root: shop } = await copyShop()
const large = `${shop}-large`
process.on("exit", () => {
  for (const folder of [shop, large]) rmSync(folder, { recursive: true, force: true })
})
execSync("npm run --silent build", { cwd: shop, stdio: "ignore" })

/** The runs that need nothing from outside the repository. */
const own = {
  api: [[], ["--database", "postgres"]],
  chaos: [[]],
  dashboard: [[]],
  dispatch: [[]],
  evidence: [[]],
  har: [[]],
  importSuites: [["--scale", "1000"]],
  interfaces: [[large, "--tests", "5000"]],
  radarMemory: [[]],
  repair: [["shop-steps"], ["shop-specs"]],
  runHistory: [[]],
  scale: [[large, "--tests", "5000"]],
  stepCost: [[]],
  stepMemory: [[shop, "--suite", "shop"]],
  steps: [[shop, "--suite", "shop"]],
  touchCost: [[]],
  verify: [[]]
}

const outcomes = (positionals.length > 0 ? positionals : known).map((name) => {
  const statuses = [...(own[name] ?? []), ...(given[name] ?? [])].map((args) => {
    console.log(`\n━━ ${[name, ...args].join(" ")}`)
    return spawnSync(process.execPath, [join(import.meta.dirname, `${name}.mjs`), ...args], { stdio: "inherit" }).status
  })
  return [
    name,
    statuses.length === 0 ? "left out: it needs --inputs" : statuses.every((it) => it === 0) ? "ran" : "failed"
  ]
})

console.log(`\n${outcomes.map(([name, outcome]) => name.padEnd(16) + outcome).join("\n")}`)
if (outcomes.some(([, outcome]) => outcome === "failed")) process.exitCode = 1
