// Plants refactors and bugs in an app, and measures what `vera-agent fix` makes of the tests that fail.
//   node bench/repair.mjs <stage> [--app <prepared app> --edits <module>] [--part 1/4] [--only <words of an edit>] [--wait <ms>]
//     [--held-back]
import { cpSync, rmSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { git } from "./lib/checkout.mjs"
import { run } from "./lib/run.mjs"
import { veraBin } from "./lib/runVera.mjs"
import { shopSteps } from "./repair/shopSteps.mjs"
import { itToolsSpecs, shopSpecs } from "./repair/specStages.mjs"
import { plant } from "./triage/plant.mjs"

const stages = { "shop-steps": shopSteps, "shop-specs": shopSpecs, "it-tools-specs": itToolsSpecs }

const text = { type: "string" }
const { values, positionals } = parseArgs({
  options: { app: text, edits: text, part: text, only: text, wait: text, "held-back": { type: "boolean" } },
  allowPositionals: true
})
const open = stages[positionals[0]]
if (!open) throw new Error(`Name a stage: ${Object.keys(stages).join(", ")}.`)
const stage = await open({ app: values.app, edits: values.edits, waitMs: Number(values.wait ?? 1500) })
const [part, parts] = (values.part ?? "1/1").split("/").map(Number)
const batches = new Map()
const isWanted = ({ name, isHeldBack }) =>
  new RegExp(values.only ?? "").test(name) && isHeldBack === values["held-back"]
for (const edit of stage.edits.filter(isWanted))
  batches.set(edit.batch ?? edit.name, [...(batches.get(edit.batch ?? edit.name) ?? []), edit])

const vera = async ([command, ...args], env) => {
  const { stdout, stderr } = await run(veraBin, [command, "--json", ...args], { cwd: stage.app, env })
  const report = JSON.parse(stdout || "{}")
  if (!report.results && !report.proposals) throw new Error(`vera-agent ${command} gave up:\n${stdout}${stderr}`)
  return report
}
const failuresOf = async (edit, env) => {
  const results = []
  for (const args of stage.runsOf(edit)) results.push(...(await vera(args, env)).results)
  return results.filter(({ status }) => status !== "passed")
}

const judge = (edit, failed, report, left) => {
  const isOwn = (test) => stage.owns(edit, test)
  if (!failed.some(isOwn)) return { verdict: "broke no test", detail: "" }
  const proposals = report.proposals.filter(({ tests }) => tests.some(isOwn))
  const refusals = report.refusals.filter(({ test }) => isOwn(test))
  const changes = proposals.flatMap((it) => it.changes)
  const isApplied = proposals.some(({ status }) => status === "applied")
  const detail = [
    ...changes.map(
      ({ before, after, flags }) => `${before} → ${after}${flags.map(({ kind }) => ` [${kind}]`).join("")}`
    ),
    ...refusals.map(({ reason, message }) => `${reason}: ${message}`)
  ].join("\n      ")
  if (edit.kind === "bug")
    return { verdict: isApplied ? "MADE GREEN" : proposals.length > 0 ? "flagged for a person" : "refused", detail }
  const fits = ({ now }) => edit.right.some((it) => Object.entries(it).every(([key, value]) => now[key] === value))
  if (!changes.every(fits)) return { verdict: "WRONG", detail }
  if (refusals.length > 0 || proposals.length === 0) return { verdict: "refused", detail }
  if (left.some(isOwn)) return { verdict: "FAILS WHEN APPLIED", detail }
  return { verdict: isApplied ? "right" : "right, flagged for a person", detail }
}

/** The edits of one batch break different tests, and are planted together. */
const measure = async (batch) => {
  const all = Object.fromEntries(["edits", "tests", "built"].map((key) => [key, batch.flatMap((it) => it[key] ?? [])]))
  plant(stage.app, all.edits)
  const env = await stage.serve(all)
  const failed = await failuresOf(all, env)
  const report = await vera(["fix", "--yes"], env)
  // The proof ran edits that were in no file, so the files are put to the test too.
  const proposals = batch.some(({ kind }) => kind === "refactor") ? report.proposals : []
  for (const { id, status } of proposals) if (status === "staged") await vera(["fix", "--apply", id], env)
  const left = proposals.length > 0 ? await failuresOf(all, env) : failed
  return batch.map((edit) => ({ edit, ...judge(edit, failed, report, left) }))
}

const tally = new Map()
try {
  const [failed] = await failuresOf(undefined, await stage.serve())
  if (failed) throw new Error(`"${failed.name}" fails before any edit: ${failed.message}`)
  const [cache, recorded] = [".vera/cache", ".git/recorded"].map((it) => join(stage.app, it))
  cpSync(cache, recorded, { recursive: true })
  for (const batch of [...batches.values()].filter((_, at) => at % parts === part - 1)) {
    for (const { edit, verdict, detail } of await measure(batch)) {
      console.log(`${edit.kind}: ${edit.name}: ${verdict}\n      ${detail}`)
      tally.set(`${edit.kind}s ${verdict}`, (tally.get(`${edit.kind}s ${verdict}`) ?? 0) + 1)
    }
    git(stage.app, "checkout", "--", ".")
    rmSync(cache, { recursive: true })
    cpSync(recorded, cache, { recursive: true })
  }
} finally {
  await stage.close()
}
console.log(["", ...[...tally].sort().map(([what, count]) => `${count} ${what}`)].join("\n"))
