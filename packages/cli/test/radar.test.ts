import { execFile } from "node:child_process"
import { existsSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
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
      execFile(process.execPath, [main, ...args, "--json"], { cwd }, (_, stdout) => resume(JSON.parse(stdout)))
    )

  expect(await vera("cover", "--base-url", site.url)).toMatchObject({ proposals: [{}, {}], written: [] })
  expect(existsSync(join(cwd, ".vera/tests"))).toBe(false)
  const { written } = await vera("cover", "--base-url", site.url, "--yes")
  expect(written).toEqual([".vera/config.json", ".vera/tests/smoke/home.json", ".vera/tests/smoke/cart.json"])
  expect(await vera("verify", "--test", written[2])).toMatchObject({ status: "passed" })

  expect(await vera("radar")).toMatchObject({ isFirst: true, pageCount: 2, changes: [] })
  site.pages["/cart"] = cart("")
  const { changes, exitCode } = await vera("radar", "--strict")
  expect([exitCode, changes]).toMatchObject([3, [{ pattern: "/cart", testsAtRisk: [{ name: "/cart opens" }] }]])
  expect([changes[0].before, changes[0].after].map(existsSync)).toEqual([true, true])
  expect(await vera("radar", "--accept", "/cart")).toMatchObject({ accepted: [{ pattern: "/cart" }] })
  expect(await vera("radar", "--strict")).toMatchObject({ exitCode: 0, changes: [] })
})
