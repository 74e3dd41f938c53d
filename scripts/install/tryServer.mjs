import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { freePort } from "../copyShop.mjs"

/** The server starts on nothing, and serves the dashboard with its script. */
export const tryServer = async ({ root, env }) => {
  const url = `http://127.0.0.1:${await freePort()}`
  const args = ["--port", new URL(url).port, "--data-dir", join(root, "node_modules/.data")]
  const server = spawn("vera-server", args, { cwd: root, env, stdio: ["ignore", "ignore", "inherit"] })
  const ended = once(server, "exit")
  try {
    while (!(await fetch(`${url}/readyz`).catch(() => {}))?.ok) {
      assert.equal(server.exitCode, null)
      await setTimeout(200)
    }
    const page = await (await fetch(url, { headers: { accept: "text/html" } })).text()
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url))
    assert.match(script.headers.get("content-type"), /javascript/)
  } finally {
    server.kill()
    await ended
  }
}
