import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, onTestFinished, test } from "vitest"
import { repository } from "../../impact/test/repository.ts"

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url))

const answers = (name, text) => ({
  [`.vera/tests/${name}.json`]: [{ action: "http", url: `/${name}`, expect: { text } }]
})
const requests = { ...answers("price", "Price"), ...answers("stock", "Stock"), ...answers("broken", "Whole") }

/** An app whose build copies its page script, into the folder that its server reads. */
const makeApp = async (tests, impact = {}) => {
  const listener = createServer().listen(0, "127.0.0.1")
  await once(listener, "listening")
  const { port } = listener.address()
  await once(listener.close(), "close")
  const baseUrl = `http://127.0.0.1:${port}`
  const app = repository({
    ".gitignore": "node_modules\ndist\n.env\n",
    "package.json": "{}",
    ".vera/config.json": { impact, environments: { local: { baseUrl, start: "node server.js" } } },
    "build.js": 'require("node:fs").cpSync("page", "dist", { recursive: true })',
    "page/main.js": 'document.title = "Shop"\n',
    "dist/main.js": 'document.title = "Shop"\n',
    "server.js": `const answers = {
  "/": () => '<script src="/main.js"></script>',
  "/main.js": () => require("node:fs").readFileSync("dist/main.js"),
  "/price": () => require("./price.json").label,
  "/stock": () => require("./stock.json").label
}
require("node:http").createServer((request, response) => response.end(answers[request.url]?.())).listen(${port}, "127.0.0.1")`,
    "price.json": { label: "Price" },
    "stock.json": { label: "Stock" },
    "unused.json": { label: "Unused" },
    ...tests
  })
  mkdirSync(join(app.root, "node_modules"))
  symlinkSync(fromHere("../../../node_modules/@playwright"), join(app.root, "node_modules/@playwright"), "junction")
  const temporary = mkdtempSync(join(tmpdir(), "vera-"))
  onTestFinished(() => rmSync(temporary, { recursive: true, force: true }))

  const audit = async (args, onProgress = () => {}) => {
    const env = { ...process.env, TMPDIR: temporary, TEMP: temporary }
    const child = spawn(process.execPath, [fromHere("../bin/vera-agent.js"), "audit-map", ...args], {
      cwd: app.root,
      env
    })
    const output = { stdout: "", stderr: "" }
    for (const name of Object.keys(output)) child[name].on("data", (chunk) => (output[name] += chunk))
    child.stderr.on("data", (chunk) => onProgress(`${chunk}`, child))
    const [code] = await once(child, "close")
    expect(readdirSync(temporary).filter((name) => name.startsWith("vera-audit"))).toEqual([])
    return { code, ...output }
  }
  return { ...app, port, listener, audit }
}

test("a test that a wrong setting leaves out is reported with its cause, and the tree stays as it was", async () => {
  const app = await makeApp(requests, { inert: ["stock.json"] })
  const before = app.git("status", "--porcelain", "--ignored")
  const { code, stdout } = await app.audit(["--kinds", "data", "--json"])
  const report = JSON.parse(stdout)
  expect(report).toMatchObject({ exitCode: 3, planted: 3, caught: 2, missed: 1, setAside: [{ name: "broken" }] })
  expect(Object.fromEntries(report.faults.map((it) => [it.path, it]))).toMatchObject({
    "price.json": { outcome: "caught", missed: [] },
    "unused.json": { outcome: "survived" },
    "stock.json": { selected: 0, missed: [{ name: "stock", cause: expect.stringContaining("impact.inert names it") }] }
  })
  expect(code).toBe(3)
  expect(app.git("status", "--porcelain", "--ignored")).toBe(before)
})

test("an audit needs the build to be redone", async () => {
  const opens = [
    { action: "goto", url: "/" },
    { action: "expect", title: "Shop" }
  ]
  const app = await makeApp({ ".vera/tests/page.json": opens, ...answers("price", "Price") })
  app.write({ "stock.json": null, "unused.json": null })
  const stale = await app.audit(["--kinds", "data"])
  expect(stale).toMatchObject({ code: 2, stdout: expect.stringContaining("a build that nothing redoes") })
})

test("an audit of a Playwright suite is clean when its faults are caught and none is missed", async () => {
  const app = await makeApp({
    "e2e/app.spec.js": `const { test, expect } = require("@playwright/test")
      test("page", async ({ page }) => {
        await page.goto("/")
        expect(await page.title()).toBe("Shop")
      })
      test("price", async ({ request }) => expect(await (await request.get("/price")).text()).toBe("Price"))`
  })
  const webServer = { command: "node server.js", port: app.port }
  const config = { workers: 1, use: { baseURL: `http://127.0.0.1:${app.port}` }, webServer }
  app.write({ "playwright.config.js": `module.exports = ${JSON.stringify(config)}`, ".vera/config.json": {} })
  app.write({ "stock.json": null, "unused.json": null })
  const built = await app.audit(["--kinds", "data", "--build", "node build.js"])
  expect(built.stdout).toMatch(
    /^data +1 +1 +0 +\d+%$[\s\S]*PASS +1 of 1 fault broke a test, and selection missed none/m
  )
  expect(built.code).toBe(0)
})

test("an audit in which no fault breaks a test proves nothing", async () => {
  const app = await makeApp({ ".vera/tests/answers.json": [{ action: "http", url: "/" }] })
  const { code, stdout } = await app.audit(["--kinds", "data", "--faults", "1"])
  expect({ code, stdout }).toEqual({ code: 2, stdout: expect.stringContaining("No fault broke a test") })
})

test("an app that is already running, a failing build and an unknown kind are each refused", async () => {
  const app = await makeApp(requests)
  expect(await app.audit(["--kinds", "css"])).toMatchObject({ code: 1, stderr: expect.stringContaining("style, data") })
  app.write({
    ".env": "API_TOKEN=hunter2-hunter2\n",
    "leak.js": 'console.error(require("node:fs").readFileSync(".env", "utf8")); process.exitCode = 1'
  })
  const failed = await app.audit(["--build", "node leak.js"])
  expect(failed).toMatchObject({ code: 2, stderr: expect.stringMatching(/The build failed[\s\S]*API_TOKEN=/) })
  expect(failed.stderr).not.toContain("hunter2")
  await once(app.listener.listen(app.port, "127.0.0.1"), "listening")
  onTestFinished(() => app.listener.close())
  expect(await app.audit([])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`already running at http://127.0.0.1:${app.port}`)
  })
})

test.skipIf(process.platform === "win32")("Ctrl+C removes the copy", async () => {
  const app = await makeApp(requests)
  const { code, stderr } = await app.audit(
    [],
    (text, child) => text.includes("Running the suite") && child.kill("SIGINT")
  )
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("Interrupted") })
})
