// What evidence costs tests that pass, and whether the redactor slows down over a long run.
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Secrets } from "@vera/catalog/inside"
import { createRunner } from "@vera/runner"
import { median } from "./lib/statistics.mjs"

const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: `Product ${id}`, price: id * 3 }))
const html = `<link rel="stylesheet" href="/a.css"><input aria-label="Search"><button>Load</button><ul></ul><script>
document.querySelector("button").onclick = async () => {
  const rows = await (await fetch("/rows")).json()
  document.querySelector("ul").innerHTML = rows.map((it) => "<li>" + it.name).join("")
}</script>`
const answers = { "/rows": ["application/json", JSON.stringify(rows)], "/a.css": ["text/css", "li { color: navy }"] }
const server = createServer((request, response) => {
  const [type, body] = answers[request.url] ?? ["text/html", html]
  response.writeHead(200, { "content-type": type, "set-cookie": `sid=${crypto.randomUUID()}; HttpOnly` }).end(body)
})
await once(server.listen(0, "127.0.0.1"), "listening")

const steps = [
  { action: "goto", url: "/" },
  { action: "fill", target: { label: "Search" }, value: "lamp" },
  { action: "click", target: { role: "button" } },
  { action: "expect", target: { css: "li" }, count: rows.length }
]
const artifactsDir = mkdtempSync(join(tmpdir(), "vera-bench-"))
const baseUrl = `http://127.0.0.1:${server.address().port}`
const modes = Object.entries({ never: 60, failures: 60, always: 10 }).map(([evidence, count]) => {
  return { evidence, count, times: [], runner: createRunner({ baseUrl, evidence, artifactsDir, workers: 1 }) }
})
// The modes take turns, so that none has a quieter machine than another.
for (let turn = 0; turn < 60; turn++)
  for (const { runner, times } of modes.filter(({ count }) => turn < count)) {
    const { status, message, durationMs } = await runner.run(steps)
    if (status !== "passed") throw new Error(message)
    if (turn > 0) times.push(durationMs)
    await new Promise((resume) => setTimeout(resume, 50))
  }
for (const { evidence, times, runner } of modes) {
  console.log(`evidence ${evidence}: ${median(times)} ms a test (median of ${times.length})`)
  await runner.close()
}
server.close()
rmSync(artifactsDir, { recursive: true, force: true })

const root = new Secrets([])
const page = JSON.stringify(rows)
for (let thousand = 1; thousand <= 10; thousand++) {
  const startedAtMs = performance.now()
  for (let test = 0; test < 1000; test++) {
    const scope = root.scope()
    for (let token = 0; token < 3; token++) scope.add(crypto.randomUUID())
    scope.mask(page)
  }
  const tookMs = Math.round(performance.now() - startedAtMs)
  if (thousand === 1 || thousand === 10) console.log(`redactor, thousand ${thousand} of tests: ${tookMs} µs a test`)
}
