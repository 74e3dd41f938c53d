// What does a ten-step flow, logged in on the shop, cost an agent in time and tokens through Vera and Playwright MCP?
// Usage: node bench/mcp.mjs <a folder where @playwright/mcp is installed> [rounds]
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { findChromium } from "@vera/runner"
import { countTokens } from "gpt-tokenizer"
import { copyShop } from "../scripts/copyShop.mjs"
import { describeTimes, median } from "./lib/statistics.mjs"

const [peerFolder, rounds = 3] = process.argv.slice(2)
if (!peerFolder) throw new Error("Give the folder where @playwright/mcp is installed.")
const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

const [{ root, port }, scratch] = [await copyShop(), mkdtempSync(join(tmpdir(), "vera-bench-"))]
const [baseUrl, password] = [`http://127.0.0.1:${port}`, "espresso-please"]
cpSync(here("examples/shop/.vera/roles"), join(root, ".vera/roles"), { recursive: true })
const local = { baseUrl, role: "member", secrets: ["SHOP_PASSWORD"] }
writeFileSync(join(root, ".vera/config.json"), JSON.stringify({ environments: { local } }))
execFileSync(process.execPath, [here("node_modules/vite/bin/vite.js"), "build"], { cwd: root })
const shop = spawn(process.execPath, ["--import", "tsx", "server/main.ts"], {
  cwd: root,
  env: { ...process.env, PORT: port }
})
process.on("exit", () => {
  shop.kill()
  for (const folder of [root, scratch]) rmSync(folder, { recursive: true, force: true })
})
await once(shop.stdout, "data")

// The peer is handed a session, so neither side types a login.
const body = JSON.stringify({ email: "mia@example.com", password })
const login = await fetch(`${baseUrl}/api/session`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body
})
const [, name, value] = /^([^=]+)=([^;]*)/.exec(login.headers.get("set-cookie"))
const state = join(scratch, "state.json")
writeFileSync(state, JSON.stringify({ cookies: [{ name, value, domain: "127.0.0.1", path: "/" }], origins: [] }))

/** `isFirst` marks the first target on each page, which an agent that does not know the app must look up. */
const flow = [
  { url: "/" },
  { role: "link", name: "House Blend", isFirst: true },
  { role: "button", name: "Add to cart", isFirst: true },
  { role: "link", name: "Cart" },
  { role: "textbox", name: "Coupon", type: "WELCOME10", isFirst: true },
  { role: "button", name: "Apply" },
  { sees: "$16.66" },
  { role: "link", name: "Check out" },
  { role: "textbox", name: "Delivery address", type: "2 Crema Lane", isFirst: true },
  { sees: "Pay" }
]

/** A connection that counts the tokens of each call, of its reply and of each file that the agent must read. */
const connect = async (args, cwd, variables) => {
  const client = new Client({ name: "bench", version: "1" })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: { ...process.env, ...variables } })
  )
  const listed = countTokens(JSON.stringify(await client.listTools()))
  const meter = { tokens: 0, calls: 0 }
  const read = (text) => {
    meter.tokens += countTokens(text)
    return text
  }
  const call = async (name, input, giveUpAtMs = performance.now() + 10_000) => {
    const { content, isError } = await client.callTool({ name, arguments: input })
    const text = content.map((it) => it.text ?? "").join("\n")
    // The peer does not wait for a target to appear. Trying again costs it the time, and no tokens.
    if (isError && text.includes("does not match any elements") && performance.now() < giveUpAtMs)
      return sleep(20).then(() => call(name, input, giveUpAtMs))
    if (isError) throw new Error(`${name}: ${text}`)
    meter.calls++
    read(JSON.stringify({ name, input }))
    return read(text)
  }
  return { call, read, meter, listed, close: () => client.close() }
}

const vera = (isLooking) => ({
  open: () =>
    connect([here("packages/cli/bin/vera-agent.js"), "mcp"], root, { SHOP_PASSWORD: password, VERA_HOME: scratch }),
  async verify({ call }) {
    const steps = []
    for (const { url, sees, role, name, type, isFirst } of flow) {
      const page = isLooking && isFirst && (await call("inspect_page", { steps }))
      if (page && !page.includes(name)) throw new Error(`There is no "${name}" in:\n${page}`)
      if (url) steps.push({ action: "goto", url })
      else if (sees) steps.push({ action: "expect", target: { text: sees, nth: 0 }, visible: true })
      else steps.push({ action: type ? "fill" : "click", target: { role, name }, value: type })
    }
    const reply = await call("run_scenario", { steps })
    if (JSON.parse(reply).status !== "passed") throw new Error(reply)
  }
})

const peer = (isLooking, ...flags) => ({
  open() {
    const { path } = findChromium({ isHeadless: true })
    const browser = [
      "--headless",
      "--no-sandbox",
      "--browser",
      "chromium",
      ...(path ? ["--executable-path", path] : [])
    ]
    const script = resolve(peerFolder, "node_modules/@playwright/mcp/cli.js")
    return connect([script, ...browser, "--isolated", "--storage-state", state, ...flags], scratch)
  },
  reset: ({ call }) => call("browser_evaluate", { function: "() => { localStorage.clear(); sessionStorage.clear() }" }),
  async verify({ call, read }) {
    let reply = ""
    const snapshots = []
    // Its replies link to a snapshot, and the agent reads one only on a new page, or when the last lacks the element.
    const refOf = async (role, name, isFirst) => {
      const find = (text) => new RegExp(`${role} "[^"]*${name}[^"]*".*?\\[ref=(\\w+)`, "i").exec(text)?.[1]
      if (!isFirst && find(snapshots.at(-1) ?? "")) return find(snapshots.at(-1))
      const file = /\[Snapshot\]\((.+)\)/.exec(reply)?.[1]
      const linked = file && read(readFileSync(resolve(scratch, file), "utf8"))
      snapshots.push(linked && find(linked) ? linked : await call("browser_snapshot", {}))
      // The page may still have been loading.
      if (!find(snapshots.at(-1))) {
        await call("browser_wait_for", { text: name })
        snapshots.push(await call("browser_snapshot", {}))
      }
      const ref = find(snapshots.at(-1))
      if (!ref) throw new Error(`There is no ${role} "${name}" in:\n${snapshots.at(-1)}`)
      return ref
    }
    for (const { url, sees, role, name, type: text, isFirst } of flow) {
      if (url) reply = await call("browser_navigate", { url: baseUrl + url })
      else if (sees) reply = await call("browser_wait_for", { text: sees })
      else {
        const target = isLooking ? await refOf(role, name, isFirst) : `getByRole('${role}', { name: '${name}' })`
        const act = (target) => call(text ? "browser_type" : "browser_click", { target, text })
        // A ref ends when the page draws its element anew.
        reply = await act(target).catch(async (error) => {
          if (!error.message.includes("not found in the current page snapshot")) throw error
          reply = ""
          return act(await refOf(role, name, true))
        })
      }
    }
  }
})

const sides = {
  "Vera, targets known": vera(false),
  "Playwright MCP, targets known": peer(false),
  "Playwright MCP, reading snapshots": peer(true),
  "Vera, inspecting each page": vera(true),
  "Playwright MCP, targets known, no settling or snapshots": peer(
    false,
    "--timeout-settle",
    "0",
    "--snapshot-mode",
    "none"
  )
}

// Vera logs in here, untimed, as the peer was handed its session. It still checks the session in every run.
const first = await vera(false).open()
await first.call("inspect_page", {})
await first.close()

const taken = Object.fromEntries(Object.keys(sides).map((name) => [name, []]))
for (let round = 0; round < rounds; round++)
  for (const [name, { open, verify, reset }] of Object.entries(sides)) {
    const startMs = performance.now()
    const session = await open()
    await verify(session)
    const [coldMs, { tokens, calls }] = [performance.now() - startMs, { ...session.meter }]
    await reset?.(session)
    const againMs = performance.now()
    await verify(session)
    taken[name].push({ coldMs, warmMs: performance.now() - againMs, tokens, calls, listed: session.listed })
    await session.close()
    console.error(`Round ${round + 1}, ${name}: ${JSON.stringify(taken[name].at(-1), (_, it) => Math.round(it) || it)}`)
  }

for (const [name, all] of Object.entries(taken)) {
  const of = (key) => all.map((it) => it[key])
  console.log(`${name}
  from the process's start: ${describeTimes(of("coldMs"))}
  again, warm: ${describeTimes(of("warmMs"))}
  ${median(of("calls"))} calls, ${median(of("tokens"))} tokens; the tool list is ${median(of("listed"))}`)
}
process.exit()
