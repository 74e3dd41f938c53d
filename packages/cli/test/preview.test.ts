import { cpSync, existsSync, readFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { calculator, names, statuses } from "./app.ts"

const secret = "open-sesame-4711"

const listen = async (handle) => {
  const server = createServer(handle)
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

it("tests a protected preview whose maps lie in a folder, and sends its header nowhere else", async () => {
  const app = await calculator({
    ".gitignore": "node_modules\ndist\ntest-results\nmaps\n",
    "e2e/away.spec.js": `import { expect, test } from "@playwright/test"
      test("leaves", async ({ page, request, baseURL }) => {
        await page.route("**/*", (route) => route.continue())
        for (const get of [(url) => page.goto(url), (url) => request.get(url)]) expect((await get("/away")).status()).toBe(200)
        expect((await fetch(baseURL + "/away")).status).toBe(200)
      })`,
    ".vera/tests/steps.json": {
      name: "steps",
      steps: [
        { action: "goto", url: "/" },
        { action: "click", target: { testId: "doubles" } },
        { action: "expect", target: { css: "output" }, text: "8" },
        { action: "goto", url: "/away" },
        { action: "http", url: "/away" }
      ]
    }
  })
  // A webServer that started would fail the run.
  app.write({
    "playwright.config.js": app.read("playwright.config.js").replace(/command: "node /, 'command: "exit 1 && ')
  })
  app.commit()
  await app.build({ sourcemap: "hidden" })
  cpSync(join(app.root, "dist/assets"), join(app.root, "maps"), { recursive: true })

  const elsewhere = []
  const other = await listen(({ url, headers }, response) => {
    if (url === "/there") elsewhere.push(headers["x-bypass"])
    response.end("there")
  })
  const preview = await listen(({ url, headers }, response) => {
    const file = join(app.root, "dist", url === "/" ? "index.html" : url)
    const type = { js: "text/javascript", css: "text/css" }[url.split(".").at(-1)] ?? "text/html"
    if (headers["x-bypass"] !== secret) response.writeHead(401).end()
    else if (url === "/away") response.writeHead(302, { location: `${other}/there` }).end()
    else if (url.endsWith(".map") || !existsSync(file)) response.writeHead(404).end()
    else response.setHeader("content-type", type).end(readFileSync(file))
  })

  const flags = `--base-url ${preview} --header X-Bypass=PREVIEW_PIN --source-maps maps`
  const { report, stdout, stderr } = await app.vera(`test ${flags} --json`, { PREVIEW_PIN: secret })
  expect(statuses(report), stderr + report.exitReason).toEqual({
    adds: "passed",
    doubles: "passed",
    leaves: "passed",
    steps: "passed"
  })
  expect(report.app).toMatchObject({ urls: expect.arrayContaining([preview]), build: "verified" })
  expect(elsewhere).toEqual(Array(5).fill(undefined))
  expect(stdout + stderr).not.toContain(secret)

  app.edit("src/maths.js", "n * 2", "n + n")
  expect(names((await app.vera("check --json")).report).sort()).toEqual(["doubles", "steps"])

  for (const header of [`X-Bypass: ${secret}`, `X-Bypass=${secret.replaceAll("-", "_")}`]) {
    const { code, stderr } = await app.vera(`test --base-url ${preview} --header ${header.replace(" ", "")}`)
    expect({ code, isQuoted: stderr.includes("sesame") }).toEqual({ code: 1, isQuoted: false })
  }
})
