import { once } from "node:events"
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { describe, expect, it, onTestFinished } from "vitest"
import { freePort } from "../../runner/test/project.ts"
import { calculator, names, statuses, veraIn } from "./app.ts"

const clicks = (testId, text) => [
  { action: "goto", url: "/" },
  { action: "click", target: { testId } },
  { action: "expect", target: { css: "output" }, text, timeoutMs: 1500 }
]

describe("verify, with no repository and no settings", () => {
  const open = async () => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "vera-verify-")))
    const server = createServer((_, response) =>
      response.setHeader("content-type", "text/html").end("<h1>Shop</h1><button>Pay now</button>")
    )
    await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
    onTestFinished(() => {
      server.close().closeAllConnections()
      rmSync(folder, { recursive: true })
    })
    const url = `http://127.0.0.1:${server.address().port}`
    const verify = (steps, args = "", env = {}) => {
      const running = veraIn(folder, `verify --steps - --base-url ${url} ${args}`.trim().split(" "), env)
      running.child.stdin.end(steps)
      return running
    }
    return { folder, url, verify }
  }

  it("passes with exit 0, and keeps the evidence and the run", async () => {
    const { folder, url, verify } = await open()
    const steps = "- { action: goto, url: / }\n- { action: expect, target: { role: heading }, text: Shop }"
    const { code, report } = await verify(steps, "--label first --project p1 --json")
    expect({ code, ...report }).toMatchObject({ code: 0, status: "passed", label: "first", app: { urls: [url] } })
    const { artifacts } = report.run.attempts[0]
    expect(artifacts.map((it) => it.kind)).toEqual(expect.arrayContaining(["screenshot", "trace", "video"]))
    for (const { path } of artifacts)
      expect(path.startsWith(join(folder, ".vera/cache")) && existsSync(path)).toBe(true)
    const runs = join(folder, ".vera/cache/runs")
    const history = readdirSync(runs).map((name) => JSON.parse(readFileSync(join(runs, name), "utf8")))
    expect(history).toMatchObject([
      { verification: { label: "first", project: "p1" }, results: [{ status: "passed" }] }
    ])
  })

  it("fails with exit 1, and says where, what was there instead and how to see more", async () => {
    const { folder, url, verify } = await open()
    const steps =
      "- { action: goto, url: / }\n- { action: click, target: { role: button, name: Pay later }, timeoutMs: 300 }"
    const { code, stdout } = await verify(steps, "--junit out/junit.xml --html out/report.html")
    expect(code).toBe(1)
    for (const text of ["Step 2 failed", "(stdin:2:3)", "Pay now", `Tested ${url}`, "vera-agent trace .vera"])
      expect(stdout).toContain(text)
    expect(readFileSync(join(folder, "out/junit.xml"), "utf8")).toMatch(/<testsuites [^>]*tests="2" failures="1"/)
    expect(readFileSync(join(folder, "out/report.html"), "utf8")).toContain('src="data:image/')
  })

  it("loads no Playwright for HTTP steps, shows no URL's password, and serves the trace", async () => {
    const { folder, url, verify } = await open()
    const spy = join(folder, "spy.cjs")
    writeFileSync(spy, `process.on("exit", () => console.error("Loaded:", ...Object.keys(require.cache)))`)
    const steps = `- { action: http, url: "${url.replace("//", "//ann:hunter2@")}" }`
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(spy)}`, VERA_BROWSER: "/no/such/chromium" }
    const { code, stdout, stderr, report } = await verify(steps, "--json", env)
    expect([code, stderr]).toEqual([0, expect.stringContaining("Loaded:")])
    expect(stdout + stderr).not.toMatch(/playwright-core|hunter2/)

    // Under this variable Playwright opens no window.
    const viewer = veraIn(folder, ["trace", report.run.attempts[0].artifacts[0].path], { PWTEST_UNDER_TEST: "1" })
    onTestFinished(() => void viewer.child.kill())
    const [line] = await once(viewer.child.stdout, "data")
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)[0]
    expect((await fetch(address)).url).toContain("trace.zip")
    viewer.child.kill()
    await viewer
    await expect(fetch(address)).rejects.toThrow()
  })

  it("is exit 2 when every assertion was passed over", async () => {
    const { verify } = await open()
    const { code, report } = await verify(
      "- { action: try, steps: [{ action: http, url: /, expect: { status: 201 } }] }",
      "--json"
    )
    expect([code, report.exitReason]).toEqual([
      2,
      expect.stringContaining("has no verdict: None of its assertions held")
    ])
  })

  it("is exit 2 when nothing ran, and leaves no earlier report standing", async () => {
    const { folder, verify } = await open()
    writeFileSync(join(folder, "junit.xml"), "<testsuites/>")
    const wrong = `role: admin
emulate: { device: iphne 15 }
steps:
  - { action: clik, target: { text: Pay } }
  - { action: fill, target: { role: texbox }, value: {{coupon}} }`
    const refused = await verify(wrong, "--junit junit.xml", { VERA_BROWSER: "/no/such/chromium" })
    expect(refused.code).toBe(2)
    expect(refused.stderr).toMatch(
      /1:7: There is no role "admin".*\n.*2:20: .*"iPhone 15".*\n.*4:15: .*"click".*\n.*5:5: No variable "coupon".*\n.*"textbox"/
    )
    expect(readFileSync(join(folder, "junit.xml"), "utf8")).toContain('errors="1"')

    const get = '[{ "action": "http", "url": "/" }]'
    for (const [steps, args, code] of [
      [get, `--base-url http://127.0.0.1:${await freePort()}`, "app_did_not_start"],
      [get, "--env staging", "environment_not_found"],
      [get, "--test other", "usage"],
      ['[{ "action": "unconverted", "source": "a.cy.js:3", "reason": "a task" }]', "", "test_incomplete"]
    ])
      expect(await verify(steps, `--json ${args}`)).toMatchObject({ code: 2, report: { code, exitCode: 2 } })
  })
})

describe("in a repository", () => {
  const withSteps = async (files) => {
    const app = await calculator(files)
    const local = { baseUrl: `http://127.0.0.1:${app.port}`, start: app.start }
    app.write({ ".vera/config.json": { environments: { local } } })
    app.commit()
    return app
  }

  it("step tests alone get footprints, are selected by them, and refuse a stale build", async () => {
    const app = await withSteps({
      ".vera/tests/sum.json": clicks("adds", "3"),
      ".vera/tests/twice.json": clicks("doubles", "8")
    })
    app.write({ "playwright.config.js": null, "e2e/add.spec.js": null, "e2e/double.spec.js": null })
    app.commit()
    expect(await app.vera("verify --test sum")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("build verified")
    })
    expect(statuses((await app.vera("check --run --json")).report)).toEqual({ twice: "passed" })

    app.edit("src/maths.js", "a + b", "a - b")
    expect(names((await app.vera("affected src/maths.js --json")).report).sort()).toEqual(["sum", "twice"])
    expect(await app.vera("verify --test sum")).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("lacks the latest")
    })
    await app.build()
    const { code, stdout } = await app.vera("check --run")
    expect(code).toBe(3)
    expect(stdout).toMatch(
      /1 of 2 tests selected[\s\S]*Step 3 failed: .*\(.vera\/tests\/sum.json:12:3\)[\s\S]*Seen: .*-1/
    )
  })

  it("step tests and specs share a verdict, and an imported copy runs only without its original", async () => {
    const importedFrom = { format: "playwright", file: "e2e/add.spec.js", titlePath: ["adds"] }
    const app = await withSteps({
      ".vera/tests/copy.json": { steps: clicks("adds", "3"), importedFrom },
      ".vera/tests/own.json": [{ action: "http", url: "/" }],
      ".vera/tests/partial.json": [{ action: "unconverted", source: "a.cy.js:3", reason: "a task" }]
    })
    const both = await app.vera("test --json --junit test-results/junit.xml")
    expect(statuses(both.report)).toEqual({ own: "passed", partial: "error", adds: "passed", doubles: "passed" })
    expect(both.code).toBe(2)
    expect(app.read("test-results/junit.xml")).toMatch(/<testsuites [^>]*tests="4" failures="0" errors="1"/)
    expect(statuses((await app.vera("test copy --only steps --workers 1 --json")).report)).toEqual({ copy: "passed" })
  })
})
