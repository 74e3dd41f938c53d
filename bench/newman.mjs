// Runs Postman collections against a local API with Newman and, once imported, with Vera. It compares the verdict of
// every assertion, and the time from start to exit.
// Usage: node bench/newman.mjs <folder in which newman is installed> [runs] [verdicts]
import { execFile, execFileSync } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { password, shopCollection, startShop } from "../packages/importers/test/shop.mjs"
import { scriptCollection, scripts, startResponses } from "../packages/importers/test/verdicts.mjs"

const newman = resolve(process.argv[2] ?? ".", "node_modules/newman/bin/newman.js")
const runs = Number(process.argv[3] ?? 5)
const vera = join(import.meta.dirname, "../packages/cli/bin/vera-agent.js")

const timed = (cwd, ...args) =>
  new Promise((done) => {
    const start = performance.now()
    const options = { cwd, env: { ...process.env, PASSWORD: password }, maxBuffer: 2 ** 28 }
    execFile(process.execPath, args, options, (_, stdout) => done({ stdout, ms: performance.now() - start }))
  })
const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1])

/** `name: passed` for each named assertion, in order. An assertion may be several steps. */
const veraVerdicts = (test, results) => {
  const verdicts = []
  for (const { path, status } of results) {
    const { action, note } = path.reduce((part, key) => part[key], test)
    if (action === "http" || !note) continue
    if (verdicts.at(-1)?.[0] !== note) verdicts.push([note, true])
    verdicts.at(-1)[1] &&= status === "passed"
  }
  return verdicts
}

/** The verdicts that the importer's tests expect must be Newman's. */
const checkVerdicts = async () => {
  const [server, cwd] = [await startResponses(), mkdtempSync(join(tmpdir(), "vera-newman-"))]
  for (let at = 0; at < 5; at++) {
    writeFileSync(join(cwd, "scripts.json"), JSON.stringify(scriptCollection(server.url, at)))
    await timed(cwd, newman, "run", "scripts.json", "-r", "json", "--reporter-json-export", "newman.json")
    const { failures } = JSON.parse(readFileSync(join(cwd, "newman.json"), "utf8")).run
    const failed = new Set(failures.map(({ cursor }) => cursor.position))
    for (const { code } of scripts.filter((it, index) => failed.has(index) !== (it.verdicts[at] === "F"))) {
      console.error(`Newman's verdict on response ${at} is not the recorded one: ${code}`)
      process.exitCode = 1
    }
  }
  server.close()
  rmSync(cwd, { recursive: true })
  console.log(`${scripts.length} scripts on 5 responses`)
}
if (process.argv[4] === "verdicts") await checkVerdicts()

const shop = await startShop()
const rows = []
for (const rounds of [1, 25]) {
  const cwd = mkdtempSync(join(tmpdir(), "vera-newman-"))
  const read = (file) => JSON.parse(readFileSync(join(cwd, file), "utf8"))
  writeFileSync(join(cwd, "shop.json"), JSON.stringify(shopCollection(shop.url, rounds)))
  const imported = await timed(cwd, vera, "import", "postman", "shop.json", "--json")
  const [{ file }] = JSON.parse(imported.stdout).tests
  execFileSync("git", ["init", "-q"], { cwd })
  execFileSync("git", ["add", "-A"], { cwd })
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start"], { cwd })

  await timed(cwd, newman, "run", "shop.json", "-r", "json", "--reporter-json-export", "newman.json")
  const theirs = read("newman.json").run.executions.flatMap(({ assertions = [] }) =>
    assertions.map(({ assertion, error }) => [assertion, !error])
  )
  const report = JSON.parse((await timed(cwd, vera, "verify", "--steps", file, "--json")).stdout)
  const ours = veraVerdicts(read(file), report.run.attempts[0].steps)
  const different = theirs.filter((verdict, index) => `${verdict}` !== `${ours[index]}`)
  for (const [name] of different) console.error(`The verdicts differ on "${name}"`)
  if (different.length > 0 || ours.length !== theirs.length) process.exitCode = 1

  const times = { newman: [], test: [], verify: [] }
  for (let run = 0; run < runs; run++) {
    times.newman.push((await timed(cwd, newman, "run", "shop.json")).ms)
    times.test.push((await timed(cwd, vera, "test")).ms)
    times.verify.push((await timed(cwd, vera, "verify", "--steps", file)).ms)
  }
  rows.push({
    requests: rounds * 8,
    assertions: theirs.length,
    failing: theirs.filter(([, passed]) => !passed).length,
    different: different.length,
    importMs: Math.round(imported.ms),
    newmanMs: median(times.newman),
    testMs: median(times.test),
    verifyMs: median(times.verify)
  })
  rmSync(cwd, { recursive: true })
}
shop.close()
console.table(rows)
