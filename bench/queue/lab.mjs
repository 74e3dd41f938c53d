import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { createApiClient } from "@vera/sdk/api"
import { freePort } from "../../scripts/startPostgres.mjs"

export const serverBin = fileURLToPath(new URL("../../packages/server/bin/vera-server.js", import.meta.url))
export const vaultKey = "a vault key for benchmarks, and for nothing else"

export const scratchFolder = () => {
  const folder = mkdtempSync(join(tmpdir(), "vera-bench-"))
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

export const timed = async (action) => {
  const startedAt = performance.now()
  await action()
  return performance.now() - startedAt
}

const children = new Set()
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL")
})
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130))

/** A Node process that can be killed and started again, and that dies with the benchmark. */
export const nodeProcess = (args, env) => {
  let child
  const start = () => {
    child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "inherit"] })
    children.add(child)
  }
  const end = async (signal) => {
    if (child.exitCode === null && child.kill(signal)) await once(child, "exit")
    children.delete(child)
  }
  start()
  return {
    start,
    signal: (name) => child.kill(name),
    hasDied: () => child.exitCode !== null,
    kill: () => end("SIGKILL"),
    stop: () => end("SIGTERM")
  }
}

/** A bootstrapped `vera-server` in a process of its own. Without a URL, its database is the embedded one. */
export const spawnServer = async (databaseUrl = "", settings = {}) => {
  const env = {
    DATABASE_URL: databaseUrl,
    VERA_DATA_DIR: scratchFolder(),
    VERA_VAULT_KEY: vaultKey,
    VERA_LOG_LEVEL: "error"
  }
  const made = JSON.parse(
    execFileSync(process.execPath, [serverBin, "bootstrap", "--json"], { env: { ...process.env, ...env } })
  )
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const server = nodeProcess([serverBin, "--port", `${port}`], { ...env, ...settings })
  const ready = async () => {
    while (!(await fetch(`${url}/readyz`).catch(() => {}))?.ok) {
      if (server.hasDied()) throw new Error("The server did not start.")
      await sleep(20)
    }
  }
  await ready()
  const restart = () => {
    server.start()
    return ready()
  }
  return { ...made, ...server, restart, url, env, api: createApiClient({ url, token: made.token }) }
}

export const passed = { kind: "steps", name: "A test", status: "passed", durationMs: 1, attempts: [], values: {} }
