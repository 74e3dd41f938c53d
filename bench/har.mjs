// Imports HARs of 50 and 200 MB, and prints the time and peak memory of each.
// Usage: node bench/har.mjs
import { execFileSync } from "node:child_process"
import { randomBytes, randomUUID } from "node:crypto"
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const bin = join(import.meta.dirname, "../packages/cli/bin/vera-agent.js")
const peak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))'

const entry = (method, path, mimeType, text, more) => ({
  request: { method, url: `http://localhost:3000${path}`, headers: [{ name: "Accept", value: mimeType }], ...more },
  response: { status: 200, headers: [], content: { mimeType, text } }
})

/** One page view: a list, an order made from it, a script and two images. */
const visit = (number) => {
  const items = Array.from({ length: 50 }, () => ({ id: randomUUID(), title: "Lorem ipsum dolor sit amet".repeat(4) }))
  const postData = { mimeType: "application/json", text: JSON.stringify({ itemId: items[3].id }) }
  return [
    entry("GET", `/api/items?page=${number}`, "application/json", JSON.stringify({ items })),
    entry("POST", "/api/orders", "application/json", JSON.stringify({ id: randomUUID() }), { postData }),
    entry("GET", `/assets/${number}.js`, "text/javascript", 'console.log("a\\n");'.repeat(2000)),
    ...[1, 2].map((it) => entry("GET", `/${number}-${it}.png`, "image/png", randomBytes(20_000).toString("base64")))
  ]
}

const rows = [50, 200].map((megabytes) => {
  const cwd = mkdtempSync(join(tmpdir(), "vera-har-"))
  const file = join(cwd, "big.har")
  writeFileSync(file, '{"log":{"version":"1.2","entries":[')
  let visits = 0
  for (; statSync(file).size < megabytes * 2 ** 20; visits++)
    appendFileSync(file, (visits ? "," : "") + JSON.stringify(visit(visits), null, 1).slice(1, -1))
  appendFileSync(file, "]}}")
  const start = performance.now()
  const output = execFileSync(process.execPath, ["--import", peak, bin, "import", "har", file], {
    cwd,
    encoding: "utf8"
  })
  const seconds = Number(((performance.now() - start) / 1000).toFixed(2))
  rmSync(cwd, { recursive: true })
  return { megabytes, entries: visits * 5, seconds, peakMegabytes: Math.round(output.trim().split("\n").at(-1) / 1024) }
})
console.table(rows)
