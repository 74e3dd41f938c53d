import { spawn } from "node:child_process"
import { once } from "node:events"
import { fileURLToPath } from "node:url"
import { onTestFinished, vi } from "vitest"

const bin = fileURLToPath(new URL("../bin/vera-server.js", import.meta.url))

/** The built `vera-server`, with none of this machine's settings. It is killed when the test ends. */
export const spawnServer = (args: ReadonlyArray<string>, env = {}) => {
  const own = Object.entries(process.env).filter(([name]) => !/^(VERA_(?!BROWSER)|DATABASE_URL)/.test(name))
  const child = spawn(process.execPath, [bin, ...args], { env: { ...Object.fromEntries(own), ...env } })
  const output = { stdout: "", stderr: "" }
  for (const name of ["stdout", "stderr"])
    child[name].on("data", (text) => {
      output[name] += text
    })
  const ended = once(child, "close").then(([code]) => ({ code, ...output }))
  const stop = (signal) => {
    child.kill(signal)
    return ended
  }
  onTestFinished(() => stop("SIGKILL"))
  const listening = async (): Promise<string> => {
    const urlIn = () => /listening on (\S+)/.exec(output.stdout)?.[1]
    await vi.waitUntil(() => urlIn() || child.exitCode !== null, { timeout: 100_000, interval: 20 })
    return urlIn() ?? Promise.reject(new Error(output.stderr))
  }
  return { output, ended, stop, listening }
}
