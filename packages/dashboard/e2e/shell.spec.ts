import { randomUUID } from "node:crypto"
import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"

const definition = { name: "Checkout works", steps: [{ action: "goto", url: "/" }] } as const

test("a first visit loads under 250 KB, all from the server itself", async ({
  page,
  project: { api, projectId, path }
}) => {
  const result = { kind: "playwright", status: "passed", durationMs: 5, variants: [], attempts: [] } as const
  await api.suiteRuns.upload({ projectId, results: [{ testKey: "a", file: "a.spec.ts", name: "Pays", result }] })
  const response = await page.goto(path)
  await expect(page.getByRole("img", { name: /^Pass rate/ })).toBeVisible()
  const loaded = await page.evaluate(() =>
    performance
      .getEntries()
      .flatMap((it) => (it instanceof PerformanceResourceTiming ? [{ url: it.name, bytes: it.encodedBodySize }] : []))
  )
  expect(loaded.filter(({ url }) => !url.startsWith(`${lab.url}/`))).toEqual([])
  const bytes = loaded.reduce((sum, it) => sum + it.bytes, 0)
  expect(bytes).toBeGreaterThan(100_000)
  expect(bytes).toBeLessThan(250_000)

  const headers = response?.headers() ?? {}
  expect(headers["content-security-policy"]).toContain("default-src 'none'; script-src 'self';")
  expect(headers["cache-control"]).toBe("no-cache")
  expect((await page.request.get(path, { headers: { "if-none-match": `${headers.etag}` } })).status()).toBe(304)
  const script = await page.request.get(`${loaded.find(({ url }) => url.endsWith(".js"))?.url}`)
  expect(script.headers()).toMatchObject({
    "cache-control": expect.stringContaining("immutable"),
    "content-encoding": "gzip"
  })
  expect((await page.request.get("/assets/..%2F..%2Fmain.js")).status()).toBe(404)
})

test("the keyboard reaches any page, and finds a test", async ({ page, project: { api, projectId, path } }) => {
  await api.tests.create({ projectId, definition })
  await page.goto(`${path}/runs`)
  await expect(page.getByText("No runs yet")).toBeVisible()
  await page.keyboard.type("gu")
  await expect(page.getByText("No suites yet")).toBeVisible()
  await page.keyboard.press("Control+k")
  await page.getByRole("combobox", { name: "Search" }).fill("checkout")
  await expect(page.getByRole("option", { name: /Checkout works/ })).toHaveAttribute("data-highlighted")
  await expectAccessible(page)
  await page.keyboard.press("Enter")
  await expect(page.getByRole("heading", { name: "Checkout works" })).toBeVisible()
})

test("a link to what is gone, or to another workspace, says so", async ({ page, team }) => {
  await page.goto(`${team.path}/runs/${randomUUID()}`)
  await expect(page.getByText("There is no such run in this workspace")).toBeVisible()
  await page.goto(`/w/${randomUUID()}`)
  await expect(page.getByText("You are not a member of this link's workspace")).toBeVisible()
})
