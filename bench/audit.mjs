// Does selection miss a test that a planted fault breaks? Runs short audits of one app with seed after seed, plants no
// fault twice, and adds each report to a file as a line of JSON. See docs/audit.md.
import { appendFileSync, existsSync, readFileSync } from "node:fs"
import { createVera } from "@vera/sdk"
import { readArguments } from "./lib/readArguments.mjs"

const options = readArguments(
  "node bench/audit.mjs <app> --out <file> [--seed 1] [--rounds 1] [--faults 20] [--kinds a,b] [--widest-percent 100] [--minutes 180] [--build <command>]",
  { out: undefined, seed: 1, rounds: 1, faults: 20, kinds: "", "widest-percent": 100, minutes: 180, build: "" }
)
const { app, out, playwrightArgs } = options
const stop = new AbortController()
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort())
const onProgress = (message) => console.error(new Date().toTimeString().slice(0, 8), message)
const vera = createVera({ cwd: app, playwrightArgs, onProgress, signal: stop.signal })

for (let seed = options.seed; seed < options.seed + options.rounds; seed++) {
  const earlier = existsSync(out) ? readFileSync(out, "utf8").trim().split("\n").map(JSON.parse) : []
  const widestShare = options["widest-percent"] / 100
  const report = await vera.auditMap({
    seed,
    faults: options.faults,
    kinds: options.kinds ? options.kinds.split(",") : undefined,
    skip: earlier.flatMap((it) => it.faults.map((fault) => fault.id)),
    widestShare,
    timeoutMs: options.minutes * 60_000,
    build: options.build || undefined
  })
  appendFileSync(out, `${JSON.stringify({ widestShare, ...report })}\n`)
  console.log(`Seed ${seed}, ${report.runs} runs: ${report.exitReason}`)
}
