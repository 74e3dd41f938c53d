import { existsSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { runToPromise } from "@vera/core"
import { findChromium } from "@vera/runner"
import { chromium } from "playwright-core"
import { afterAll, expect, it } from "vitest"
import { describeFailure, resultsAsSuites, stepsAsSuite, toJUnit, writeReports } from "../../src/report/index.ts"

const folder = mkdtempSync(join(tmpdir(), "vera-report-"))
const found = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })
const browser = await chromium.launch({ executablePath: found.path })
const page = await browser.newPage()
afterAll(async () => {
  await browser.close()
  rmSync(folder, { recursive: true })
})

/** The cases of a report, as a strict XML parser reads them. */
const casesOf = (xml) =>
  page.evaluate((text) => {
    const document = new DOMParser().parseFromString(text, "text/xml")
    if (document.querySelector("parsererror")) throw new Error(document.querySelector("parsererror").textContent)
    return [...document.querySelectorAll("testcase")].map((it) => ({
      name: it.getAttribute("name"),
      children: [...it.children].map((child) => child.tagName).join(" "),
      text: it.textContent.trim()
    }))
  }, xml)

const step = (title, status = "passed") => ({ path: ["steps", 0], depth: 0, title, status, atMs: 0, durationMs: 5 })
const failure = {
  kind: "target-missing",
  step: 1,
  message: "No element matches.",
  url: "http://localhost/cart",
  nearMisses: [{ target: { role: "button", name: "Pay now" }, text: "Pay now" }],
  pageErrors: [],
  consoleErrors: Array.from({ length: 50 }, (_, at) => `Error ${at} ${"x".repeat(5000)}`),
  failedRequests: [{ method: "POST", url: "/api/quote", outcome: "500" }]
}
const failing = { durationMs: 10, steps: [step("goto /cart"), step("click Pay", "failed")], failure, artifacts: [] }
const passing = { durationMs: 10, steps: [step("goto /cart"), step("click Pay")], artifacts: [] }
const runOf = (status, ...attempts) => ({ name: "Pays", status, durationMs: 10, attempts, values: {} })
const result = (name, status, more = {}) => ({
  id: "",
  name,
  file: "a.json",
  status,
  durationMs: 1,
  variants: [],
  ...more
})

it("tells a failure in few words, however noisy the page was", () => {
  const text = describeFailure({ status: "failed", run: runOf("failed", failing), failedAt: "pay.yaml:4:3" })
  expect(text).toMatch(/^Step 2 failed: click Pay \(pay.yaml:4:3\)\nNo element matches\.\nPage: http/)
  expect(text).toContain('{"role":"button","name":"Pay now"}')
  expect(text).toMatch(/and 47 more\nFailed requests: POST \/api\/quote → 500$/)
  expect(text.length).toBeLessThan(1500)
})

it("writes a run as a JUnit case for each step, and never as all green unless it passed", async () => {
  const kinds = async (run) => (await casesOf(toJUnit([stepsAsSuite(run)]))).map((it) => `${it.name}:${it.children}`)
  const [first, second] = ["1. goto /cart:", "2. click Pay:"]
  expect(await kinds(runOf("passed", passing))).toEqual([first, second])
  expect(await kinds(runOf("failed", failing, failing))).toEqual([first, `${second}failure rerunFailure`])
  expect(await kinds(runOf("flaky", failing, passing))).toEqual([first, second, "Pays:flakyFailure"])
  expect(await kinds(runOf("cancelled", passing))).toEqual([first, second, "Pays:error"])
  expect(await kinds(runOf("error"))).toEqual(["Pays:error"])
})

it("writes JUnit that a strict parser reads, whatever the names and messages hold", async () => {
  const hostile = '\x1b[31m<a href="x">&]]>\0\x0b\ud800\uffff😀'
  const variants = ["chromium", "webkit"].map((project) => ({ suite: "", project, status: "skipped", durationMs: 0 }))
  const cases = await casesOf(
    toJUnit(
      resultsAsSuites([
        result(hostile, "failed", { message: hostile + "😀".repeat(1e6) }),
        ...["same", "same", "same (2)"].map((name) => result(name, "passed")),
        result("pays", "skipped", { id: "playwright:a.json › cart › pays", variants }),
        result("wobbles", "flaky")
      ])
    )
  )
  expect(cases.map((it) => `${it.name}:${it.children}`)).toEqual([
    '<a href="x">&]]> 😀:failure',
    ...["same:", "same (2):", "same (2) (2):", "cart › pays [chromium]:skipped", "cart › pays [webkit]:skipped"],
    "wobbles:flakyFailure"
  ])
  expect(cases[0].text.length).toBeLessThan(9000)
})

it("has a failing case when the verdict is bad although every test passed", async () => {
  const junit = join(folder, "new/junit.xml")
  const summary = { results: [result("pays", "passed")], status: "error", exitReason: "The app is stale." }
  await runToPromise(writeReports(summary, { junit }))
  expect((await casesOf(readFileSync(junit, "utf8"))).at(-1)).toMatchObject({
    children: "error",
    text: "The app is stale."
  })
})

it("replaces an earlier report, and writes nothing if it would replace any other file", async () => {
  const [junit, html, page] = ["again.xml", "again.html", "index.html"].map((name) => join(folder, name))
  const write = (files) => runToPromise(writeReports({ results: [], status: "passed", exitReason: "Fine." }, files))
  writeFileSync(page, "<!doctype html><title>Shop</title>")
  await expect(write({ junit, html: page })).rejects.toThrow(/index.html exists and is no HTML report/)
  await expect(write({ junit: page })).rejects.toMatchObject({ code: "usage" })
  await expect(write({ junit, html: junit })).rejects.toThrow(/its own file/)
  expect([existsSync(junit), readFileSync(page, "utf8")]).toEqual([false, "<!doctype html><title>Shop</title>"])
  await write({ junit, html })
  await write({ junit, html })
})

it("writes one HTML file that shows its evidence, keeps users' text as text and asks for nothing", async () => {
  const [picture, video, html] = ["shot.png", "long.mp4", "report.html"].map((name) => join(folder, name))
  await page.screenshot({ path: picture })
  writeFileSync(video, "")
  truncateSync(video, 30 * 2 ** 20)
  const markup = '"><img src=/leak onerror="document.title=1"></pre><script>document.title=1</script>'
  const artifacts = [
    { kind: "screenshot", name: markup, contentType: "image/png", path: picture },
    { kind: "video", name: "long.mp4", contentType: "video/mp4", path: video }
  ]
  const run = runOf("failed", { steps: [step(markup)], failure: { ...failure, message: markup }, artifacts })
  const results = [result("fine", "passed"), result(markup, "failed", { run })]
  await runToPromise(writeReports({ results, status: "failed", exitReason: markup, warnings: [markup] }, { html }))
  rmSync(picture)

  const requests = []
  page.on("request", (request) => requests.push(request.url()))
  await page.goto(pathToFileURL(html).href)
  expect(await page.locator("h1").textContent()).toBe(markup)
  expect(await page.locator("script, img:not([src^='data:'])").count()).toBe(0)
  await expect.poll(() => page.locator("img").evaluate((it) => it.naturalWidth)).toBe(1280)
  expect(await page.getByText("Not embedded").textContent()).toContain("long.mp4")
  await page.getByText("1 failed").click()
  expect(await page.getByText("fine").isVisible()).toBe(false)
  expect(requests.filter((url) => !url.startsWith("data:"))).toEqual([pathToFileURL(html).href])
})
