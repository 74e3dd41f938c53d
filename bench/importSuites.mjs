// How much of real suites imports complete, and how much of that passes on the running app.
//   node bench/importSuites.mjs [--losses 8] [--workers 2] FORMAT:FOLDER[=URL]...
//   node bench/importSuites.mjs --scale 1000
// With a URL the complete tests run against it, through a proxy that refuses every other host.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer, request } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { walkSteps } from "@vera/core/steps"
import { convertSuite } from "@vera/importers"
import { createRunner } from "@vera/runner"

const text = { type: "string" }
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { losses: { ...text, default: "8" }, workers: { ...text, default: "2" }, scale: text, grep: text }
})

const proxyTo = async (url) => {
  const server = createServer((incoming, outgoing) => {
    if (URL.parse(incoming.url)?.origin !== new URL(url).origin) return incoming.socket.destroy()
    const { method, headers } = incoming
    const forwarded = request(incoming.url, { method, headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.rawHeaders))
    )
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()))
  })
  server.on("connect", (_, socket) => socket.on("error", () => {}).destroy())
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  return server
}

const share = (part, whole) => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`

const runAll = async (tests, { variables, secrets: names }, secrets, baseUrl) => {
  const proxy = await proxyTo(baseUrl)
  const runner = createRunner({
    environment: { baseUrl, variables, secrets: names },
    secrets,
    evidence: "never",
    workers: Number(values.workers),
    proxy: `http://127.0.0.1:${proxy.address().port}`
  })
  const runs = await Promise.all(tests.map((test) => runner.run(test)))
  await runner.close()
  proxy.close().closeAllConnections()
  for (const { name, status, attempts, message } of runs.filter((it) => it.status !== "passed")) {
    const { steps, failure } = attempts.at(-1) ?? {}
    console.log(
      `  ${status}: ${name}: ${failure ? `${steps[failure.step]?.title}: ${failure.message} ${failure.seen ?? ""}` : message}`
    )
  }
  return runs.filter((it) => it.status === "passed").length
}

const measure = async (format, folder, url) => {
  const secrets = {}
  const started = performance.now()
  const onSecret = ({ name, value }) => Object.assign(secrets, { [name]: value })
  const { tests, groups, environment } = await convertSuite({ format, cwd: folder, paths: ["."], onSecret })
  const seconds = ((performance.now() - started) / 1000).toFixed(1)
  const reasons = new Map()
  const complete = tests.flatMap(({ test }) => {
    const lost = walkSteps({ ...test, groups }).filter(({ step }) => step.action === "unconverted")
    for (const [reason, source] of new Map(lost.map(({ step }) => [step.reason, step.source])))
      reasons.set(reason, { source, count: (reasons.get(reason)?.count ?? 0) + 1 })
    return lost.length === 0 && test.name.includes(values.grep ?? "") ? { ...test, groups } : []
  })
  console.log(
    `${folder}: ${share(complete.length, tests.length)} complete, ${Object.keys(groups).length} groups, ${seconds} s`
  )
  for (const [reason, { source, count }] of [...reasons]
    .sort((a, b) => b[1].count - a[1].count)
    .slice(0, values.losses))
    console.log(`  ${count} tests: ${reason} (${source})`)
  if (!url) return
  // A suite that falls back on a literal password has only the variable's name left of it.
  for (const name of environment.secrets) secrets[name] = process.env[name] ?? secrets[name] ?? "unset"
  console.log(
    `${folder}: ${share(await runAll(complete, environment, secrets, url), tests.length)} complete and passing`
  )
}

const scale = async (count) => {
  const folder = mkdtempSync(join(tmpdir(), "vera-import-"))
  const helper = `export class Cart { constructor(page) { this.page = page }
    async add(name) { await this.page.getByLabel("Item").fill(name); await this.page.getByText("Add").click() } }`
  writeFileSync(join(folder, "cart.js"), helper)
  for (let index = 0; index < count; index++)
    writeFileSync(
      join(folder, `${index}.spec.js`),
      `import { test, expect } from "@playwright/test"; import { Cart } from "./cart.js"
      for (const size of [1, 2, 3, 4, 5]) test("adds " + size, async ({ page }) => {
        await page.goto("/${index}"); await new Cart(page).add("item ${index} " + size + Date.now())
        await expect(page.getByRole("listitem")).toHaveCount(size) })`
    )
  const started = performance.now()
  const { tests } = await convertSuite({ format: "playwright", cwd: folder, paths: ["."] })
  const [seconds, megabytes] = [(performance.now() - started) / 1000, process.resourceUsage().maxRSS / 1024]
  console.log(`${count} files, ${tests.length} tests: ${seconds.toFixed(1)} s, peak ${Math.round(megabytes)} MB`)
  rmSync(folder, { recursive: true })
}

for (const argument of positionals) await measure(.../^(\w+):([^=]+)(?:=(.+))?$/.exec(argument).slice(1))
if (values.scale) for (const part of [4, 2, 1]) await scale(Number(values.scale) / part)
