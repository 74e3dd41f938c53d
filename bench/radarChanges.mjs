// Scans a running app several times unchanged, then once with a structural change planted on each of several pages.
// Usage: node bench/radarChanges.mjs --url <app> [--scans 10] [--roles <folder with .vera/roles> --role <name> --secret NAME]
// With --keep <folder>, runs share their baseline. With --no-plant, it ends after the unchanged scans.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer, request } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { parseArgs } from "node:util"
import { createVera } from "@vera/sdk"

const text = { type: "string" }
const { values } = parseArgs({
  options: {
    url: text,
    scans: { ...text, default: "10" },
    roles: text,
    role: text,
    secret: text,
    keep: text,
    "no-plant": { type: "boolean" }
  }
})

/** Runs in the page. It edits the last control of each page in its own way, whenever the app has drawn it. */
const plant = (paths) => {
  const make = (tag) => Object.assign(document.createElement(tag), { className: "planted" })
  const edits = [
    (it) => it.setAttribute("hidden", "") || it.style.setProperty("display", "none", "important"),
    (it) => it.after(make("input")),
    (it) => it.setAttribute("data-testid", "planted"),
    (it) => it.after(make("button")),
    (it) => it.setAttribute("role", "switch"),
    (it) => it.setAttribute("id", "planted"),
    (it) => it.after(make("select"))
  ]
  const done = new WeakSet()
  new MutationObserver(() => {
    const at = paths.indexOf(location.pathname)
    const controls = [...document.querySelectorAll("button, input, textarea, h1")]
    const last = controls.findLast(
      (it) => done.has(it) || (!it.matches(".planted") && it.checkVisibility({ visibilityProperty: true }))
    )
    if (at < 0 || !last || done.has(last)) return
    done.add(last)
    edits[at % edits.length](last)
  }).observe(document, { subtree: true, childList: true })
}

let planted = []
const proxy = createServer((incoming, outgoing) => {
  const isPage = /html/.test(incoming.headers.accept ?? "")
  const headers = {
    ...incoming.headers,
    ...(isPage && { "accept-encoding": "identity", "if-none-match": "", "if-modified-since": "" })
  }
  const forward = request(new URL(incoming.url, values.url), { method: incoming.method, headers }, async (answer) => {
    const isEdited = /html/.test(answer.headers["content-type"] ?? "") && planted.length > 0
    if (isEdited) delete answer.headers["content-length"]
    outgoing.writeHead(answer.statusCode, answer.headers)
    const script = `<script>(${plant})(${JSON.stringify(planted)})</script>`
    if (isEdited) outgoing.end(`${await buffer(answer)}`.replace(/<head>|$/, (it) => it + script))
    else answer.pipe(outgoing)
  })
  incoming.pipe(forward.on("error", () => outgoing.destroy()))
})
await new Promise((resume) => proxy.listen(0, "127.0.0.1", resume))

const cwd = values.keep ?? mkdtempSync(join(tmpdir(), "vera-bench-"))
mkdirSync(join(cwd, ".vera"), { recursive: true })
process.env.VERA_HOME = join(cwd, "home")
if (values.roles) cpSync(join(values.roles, ".vera/roles"), join(cwd, ".vera/roles"), { recursive: true })
const local = {
  baseUrl: `http://127.0.0.1:${proxy.address().port}`,
  role: values.role,
  secrets: values.secret && [values.secret]
}
writeFileSync(join(cwd, ".vera/config.json"), JSON.stringify({ environments: { local } }))
const vera = createVera({ cwd })
const scan = async (name) => {
  const { pageCount, durationMs, changes } = await vera.radar.scan()
  console.log(`${name}: ${pageCount} pages in ${(durationMs / 1000).toFixed(1)} s, ${changes.length} changed`)
  for (const it of changes) console.log(`  ${it.pattern}: ${it.summary}`)
  return changes
}

const cache = join(cwd, ".vera/cache/radar")
if (!existsSync(cache)) await scan("baseline")
for (let number = 1; number <= Number(values.scans); number++) await scan(`unchanged ${number}`)
const end = () => {
  if (!values.keep) rmSync(cwd, { recursive: true })
  process.exit()
}
if (values["no-plant"]) end()
const paths = JSON.parse(readFileSync(join(cache, readdirSync(cache)[0], "index.json"))).baseline.map((it) => it.url)
planted = paths.filter((_, at) => at % Math.ceil(paths.length / 14) === 0)
console.log(`Planting on ${planted.join(" ")}`)
const found = (await scan("planted")).map((it) => it.url)
const [missed, extra] = [planted.filter((it) => !found.includes(it)), found.filter((it) => !planted.includes(it))]
console.log(
  `Found ${planted.length - missed.length} of ${planted.length} planted changes, and ${extra.length} others. ${[...missed, ...extra].join(" ")}`
)
end()
