import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, onTestFinished, test } from "vitest"
import { makeApp } from "../../sdk/test/watch/app.ts"

const bin = fileURLToPath(new URL("../bin/vera-agent.js", import.meta.url))

test("watch says what is wrong before it arms", async () => {
  const { root } = await makeApp("steps")
  const cases = [
    [["."], "watch . --affected"],
    [["absent", "--affected"], 'no folder "absent"'],
    [["--affected", "--max", "0"], "1 or more"],
    [["--affected", "--env", "absent"], "absent"],
    [["--affected", "--base", "absent"], 'no branch, tag or commit "absent"']
  ] as const
  for (const [args, message] of cases) {
    const { status, stderr } = spawnSync(process.execPath, [bin, "watch", ...args], { cwd: root, encoding: "utf8" })
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(message) })
  }
})

test.skipIf(process.platform === "win32")("watch prints each verdict, and Ctrl+C leaves nothing running", async () => {
  const app = await makeApp()
  app.edit("e2e/app.spec.js", 'test("help", async ({ request', 'test("help", async ({ page, request')
  const temporary = join(app.root, "dist/tmp")
  mkdirSync(temporary, { recursive: true })
  const env = { ...process.env, TMPDIR: temporary }
  const child = spawn(process.execPath, [bin, "watch", ".", "--affected", "--debounce", "50"], { cwd: app.root, env })
  onTestFinished(() => void child.kill())
  let output = ""
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      output += text
    })
  const shows = (text: string) => expect.poll(() => output, { timeout: 60_000 }).toContain(text)

  await shows("The first pass includes 3 tests")
  app.edit("src/pages.js", "login 0", "broken")
  await shows("FAIL  1 test failed")
  expect(output).toMatch(/✘ e2e\/app.spec.js:\d+ › login[\s\S]*Received string: +"broken"/)

  app.write("dist/hold", "")
  app.edit("src/pages.js", "cart 0", "cart 1")
  const cart = () => fetch(`http://127.0.0.1:${app.port}/cart`).then((response) => response.text())
  await expect.poll(cart, { timeout: 60_000 }).toBe("cart 1")
  child.kill("SIGINT")
  expect(await once(child, "close")).toEqual([0, null])
  expect(output).toContain("Stopped before this pass had a verdict.")
  await expect(cart()).rejects.toThrow()
  await expect
    .poll(() => `${spawnSync("ps", ["-Aww", "-o", "args="]).stdout}`.includes(app.root.slice(-6)), { timeout: 10_000 })
    .toBe(false)
  expect(readdirSync(temporary).filter((name) => name.startsWith("vera-"))).toEqual([])
})
