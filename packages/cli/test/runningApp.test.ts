import { spawn } from "node:child_process"
import { expect, it, onTestFinished, vi } from "vitest"
import { makeApp } from "../../sdk/test/watch/app.ts"
import { veraIn } from "./app.ts"

it("is never green against a server that was running before the change, and lets runs take turns", async () => {
  const app = await makeApp()
  const vera = (args) => veraIn(app.root, args.split(" "))
  app.edit("playwright.config.js", "webServer: {", "webServer: { reuseExistingServer: true,")
  app.git("commit", "-am", "Reuse the server")
  const runs = await Promise.all(["test cart --json", "test login help --json"].map(vera))
  expect(runs.map(({ code, report }) => [code, ...report.warnings])).toEqual([[0], [0]])

  const server = spawn(process.execPath, ["src/server.js"], { cwd: app.root })
  onTestFinished(() => void server.kill())
  await vi.waitFor(() => fetch(`http://127.0.0.1:${app.port}/cart`), { timeout: 30_000 })
  app.edit("src/pages.js", "cart 0", "basket")
  expect(await vera("check --run --json")).toMatchObject({
    code: 2,
    report: { recorded: 0, exitReason: expect.stringContaining("already running") }
  })

  server.kill()
  app.write("playwright.config.js", `module.exports = { use: { baseURL: "http://127.0.0.1:${app.port}" } }`)
  expect(await vera("test cart --json")).toMatchObject({ code: 2, report: { code: "app_did_not_start" } })
})

it("does not call step tests failed when only Playwright's webServer could serve them", async () => {
  const app = await makeApp()
  const environments = { local: { baseUrl: `http://127.0.0.1:${app.port}` } }
  app.write(".vera/config.json", JSON.stringify({ environments }))
  app.write(".vera/tests/cart.json", JSON.stringify({ name: "Basket", steps: [{ action: "http", url: "/cart" }] }))
  const { code, report } = await veraIn(app.root, ["test", "--json"])
  expect(report.results.map(({ status }) => status).sort()).toEqual(["error", "passed", "passed", "passed"])
  expect([code, report.exitReason]).toEqual([2, expect.stringContaining('give the environment a "start"')])
})
