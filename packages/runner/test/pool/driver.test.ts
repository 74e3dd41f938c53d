import { findChromium } from "@vera/runner"
import { chromium } from "playwright-core"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { CallerPageDriver } from "../../src/driver/CallerPageDriver.ts"
import { LaunchedDriver } from "../../src/driver/LaunchedDriver.ts"
import { listenOn } from "../project.ts"
import { openDriver, plain } from "./openDriver.ts"

let app = ""
beforeAll(async () => {
  app = `http://127.0.0.1:${(await listenOn((_, response) => response.end("<html><title>App</title>"))).port}`
})

const adapters = {
  launched: () => openDriver(LaunchedDriver({ workers: 1 })),
  "the caller's page": async () => {
    const executablePath = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })?.path
    const browser = await chromium.launch({ executablePath })
    const driver = await openDriver(CallerPageDriver(await browser.newPage()))
    return { ...driver, close: () => driver.close().then(() => browser.close()) }
  }
}
const sound = { isSound: true }
const looks = "[innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]"

describe.each(Object.entries(adapters))("%s", (_, open) => {
  let driver: Awaited<ReturnType<typeof open>>
  beforeAll(async () => {
    driver = await open()
  })
  afterAll(() => driver.close())

  test("lends a working page, again and again", async () => {
    driver.prepare(plain)
    for (const _ of [1, 2]) {
      const { page, release } = await driver.lease(plain)
      await page.goto(app)
      expect(await page.title()).toBe("App")
      await release(sound)
    }
  })

  test("emulates for one lease and no longer", async () => {
    const seen = []
    for (const emulation of [{ viewport: { width: 500, height: 400 }, colorScheme: "dark" as const }, {}]) {
      const { page, release } = await driver.lease({ ...plain, emulation })
      seen.push(await page.evaluate(looks))
      await release(sound)
    }
    expect(seen).toEqual([
      [500, true],
      [1280, false]
    ])
  })

  test("keeps a private page apart from the tests' own", async () => {
    const cookies = []
    for (const isPrivate of [false, true, false]) {
      const { page, release } = await driver.lease({ ...plain, isPrivate })
      await page.goto(app)
      cookies.push(await page.evaluate("document.cookie"))
      await page.evaluate(`document.cookie = "${isPrivate ? "private" : "own"}=1"`)
      await release(sound)
    }
    expect(cookies[1]).toBe("")
    expect(cookies[2]).not.toContain("private")
  })

  test("refuses what it cannot emulate, and goes on", async () => {
    const leasing = driver.lease({ ...plain, emulation: { device: "iPhon 15" } })
    await expect(leasing).rejects.toMatchObject({ _tag: "VeraError", message: expect.stringContaining("device") })
    await (await driver.lease(plain)).release(sound)
  })

  test("takes back a page that has crashed", async () => {
    const { page, release } = await driver.lease(plain)
    await Promise.all([page.waitForEvent("crash"), page.goto("chrome://crash").catch(() => {})])
    await expect(release({ isSound: false })).resolves.toBeUndefined()
  })
})
