import { execFileSync } from "node:child_process"
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { expect, it, onTestFinished, vi } from "vitest"
import { calculator, veraIn } from "./app.ts"

/** One message on stderr with no stack trace, and the same as one document on stdout. */
const expectRefusal = async (running, exitCode, code, text) => {
  const { code: exited, report, stderr } = await running
  expect({ exited, ...report }).toEqual({ exited: exitCode, exitCode, code, exitReason: expect.stringMatching(text) })
  expect(stderr).toContain(report.exitReason)
  expect(stderr).not.toMatch(/^\s+at .*:\d+/m)
}

it("refuses a wrong command line before it looks at anything", async () => {
  const folder = mkdtempSync(join(tmpdir(), "vera-empty-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const vera = (args) => veraIn(folder, args.split(" "))
  await expectRefusal(vera("check --rnu --json"), 1, "usage", /Unknown option '--rnu'\s+\(Did you mean --run\?\)/)
  await expectRefusal(vera("chek --json"), 1, "usage", /chek|--json/)
  await expectRefusal(vera("check stray --json"), 1, "usage", /Too many arguments/)
  await expectRefusal(vera("check --timeout soon --json"), 1, "usage", /number of seconds/)
  await expectRefusal(vera("check --files , --json"), 1, "usage", /empty/)
  await expectRefusal(vera("check --files a --base b --json"), 1, "usage", /cannot be used with/)
  await expectRefusal(vera("check --shadow --json"), 1, "usage", /needs --run/)
  await expectRefusal(vera("test --json"), 1, "not_a_repository", /git init/)
  expect(await vera("check --help")).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringContaining("vera-agent check --run")
  })
})

it("says what is wrong with a project, and how to mend it", async () => {
  const app = await calculator({}, { isBuilt: false })
  await expectRefusal(app.vera("check --base nope --json"), 1, "base_not_found", /"nope"/)
  await expectRefusal(app.vera("check --env nope --json"), 1, "environment_not_found", /"nope"/)
  await expectRefusal(app.vera("test nope --json"), 2, "no_tests", /"nope"/)
  await expectRefusal(
    app.vera("test --json", { VERA_BROWSER: "/no/such/chromium" }),
    2,
    "browser_missing",
    /VERA_BROWSER/
  )

  app.edit("playwright.config.js", 'command: "', 'command: "exit 7 && ')
  await expectRefusal(app.vera("check --run --json"), 2, "app_did_not_start", /webServer|start/)
  app.reset()

  app.write({ "e2e/add.spec.js": 'import "./nowhere.js"' })
  await expectRefusal(app.vera("check --json"), 2, "tests_unreadable", /nowhere/)
  app.write({ "e2e/add.spec.js": null, "e2e/double.spec.js": null })
  await expectRefusal(app.vera("check --json"), 2, "no_tests", /testDir/)

  app.write({ "playwright.config.js": "throw new Error('Refused ' + process.env.API_TOKEN)" })
  const broken = app.vera("check --json", { API_TOKEN: "tok_0123456789" })
  await expectRefusal(broken, 1, "playwright_config_invalid", /Refused \*\*\*/)
  expect((await broken).stderr).not.toContain("tok_0123456789")
})

it("a damaged map selects every test until a run replaces it, and no secret reaches the cache", async () => {
  const env = { LOGIN_PASSWORD: "correct-horse-battery" }
  const app = await calculator()
  app.write({
    ".vera/cache/.gitignore": "*",
    ".vera/cache/maps/default.json.gz": "damaged",
    "e2e/add.spec.js": app.spec(`test("leaks " + process.env.LOGIN_PASSWORD, async ({ page }) => {
      const { LOGIN_PASSWORD } = process.env
      await page.goto(\`/reset/\${LOGIN_PASSWORD}?token=\${LOGIN_PASSWORD}\`)
      console.log(LOGIN_PASSWORD)
      expect(LOGIN_PASSWORD).toBe("")
    })`)
  })
  const run = await app.vera("check --run", env)
  expect(run).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("2 of 2 tests selected"),
    stderr: expect.stringMatching(/default.json.gz is damaged/)
  })
  const next = await app.vera("check --json", env)
  expect(next.report).toMatchObject({ warnings: [], tests: [{ name: "leaks ***" }] })

  const cache = join(app.root, ".vera/cache")
  const stored = readdirSync(cache, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name))])
    .map(([name, bytes]) => (name.endsWith(".gz") ? gunzipSync(bytes) : bytes))
  expect([run.stdout, run.stderr, next.stdout, ...stored].join("\n")).not.toContain(env.LOGIN_PASSWORD)
})

it.skipIf(process.platform === "win32")("Ctrl+C leaves no process behind, and the map whole", async () => {
  const app = await calculator()
  app.write({
    "e2e/wait.spec.js": app.spec(`import { writeFileSync } from "node:fs"
      test("waits", async ({ page }) => { await page.goto("/"); writeFileSync("dist/waiting", ""); await page.waitForTimeout(25_000) })`)
  })
  await app.vera("test adds doubles")
  const running = app.vera("check --run --json")
  await vi.waitUntil(() => existsSync(join(app.root, "dist/waiting")), { timeout: 60_000 })
  const processes = () =>
    execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([, , state]) => !state.startsWith("Z"))
  const [all, family] = [processes(), new Set([`${running.child.pid}`])]
  for (const member of family) for (const [pid, parent] of all) if (parent === member) family.add(pid)
  expect(family.size).toBeGreaterThan(4)

  running.child.kill("SIGINT")
  expect(await running).toMatchObject({ code: 2, report: { code: "interrupted" } })
  await vi.waitUntil(() => processes().every(([pid]) => !family.has(pid)), { timeout: 15_000 })
  expect((await app.vera("check --json")).report).toMatchObject({ warnings: [], footprints: { fresh: 2, missing: 1 } })
})
