import { execFile } from "node:child_process"
import { existsSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { createVera } from "@vera/sdk"
import { expect, it, onTestFinished } from "vitest"
import { links, startSite } from "../../radar/test/site.ts"

const main = fileURLToPath(new URL("../dist/main.js", import.meta.url))

it("gives a project its first tests, then names those that a change puts at risk until it is accepted", async () => {
  const cart = (button) => `<main><h1>Cart {{x}}</h1>${button}</main>`
  const site = await startSite({ "/": `<h1>Home</h1>${links("/cart")}`, "/cart": cart("<button>Pay</button>") })
  const cwd = mkdtempSync(join(tmpdir(), "vera-radar-"))
  onTestFinished(() => {
    site.close()
    rmSync(cwd, { recursive: true })
  })
  const vera = (...args) =>
    new Promise((resume) =>
      execFile(process.execPath, [main, ...args, "--json"], { cwd }, (_, stdout) => resume(stdout))
    ).then(JSON.parse)

  // What needs no command line stays in this process, which spares loading Vera each time.
  const confirm = async ({ proposals }) => proposals.length === 2 && !existsSync(join(cwd, ".vera/tests"))
  await createVera({ cwd }).init()
  const { written } = await createVera({ cwd, baseUrl: site.url }).cover({ confirm })
  expect(written).toEqual([".vera/config.json", ".vera/tests/smoke/home.json", ".vera/tests/smoke/cart.json"])
  const { radar } = createVera({ cwd })

  expect(await vera("radar", "--strict")).toMatchObject({ exitCode: 2, isFirst: true, pageCount: 2, changes: [] })
  site.pages["/cart"] = cart("")
  const { changes, exitCode } = await vera("radar", "--strict")
  expect([exitCode, changes]).toMatchObject([3, [{ pattern: "/cart", testsAtRisk: [{ name: "/cart opens" }] }]])
  expect([changes[0].before, changes[0].after].map(existsSync)).toEqual([true, true])
  expect(await radar.accept({ only: ["/cart"] })).toMatchObject([{ pattern: "/cart" }])
  expect(await radar.scan()).toMatchObject({ pageCount: 2, changes: [] })
})
