import { execFile } from "node:child_process"
import { rmSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { expect, it, onTestFinished } from "vitest"
import { newDataDir } from "./testServer.ts"

it("runs the example of a server inside another program, and ends by itself", async () => {
  const dataDir = await newDataDir()
  onTestFinished(() => rmSync(dataDir, { recursive: true }))
  const example = fileURLToPath(new URL("../../../examples/embedded-server.mjs", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, [example, dataDir])
  expect(stdout).toBe("Created Shop\nRefused with plan_limit_reached\n")
})
