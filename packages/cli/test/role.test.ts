import { execFile, execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import { leaks } from "../../runner/test/trust/leaks.ts"
import { goto, heading, loginSteps, password, startSite } from "../../runner/test/trust/site.ts"

const site = await startSite()
const scratch = mkdtempSync(join(tmpdir(), "vera-role-"))
afterAll(() => {
  site.close()
  rmSync(scratch, { recursive: true, force: true })
})

const project = (files) => {
  const [cwd, home] = [mkdtempSync(join(scratch, "project")), mkdtempSync(join(scratch, "home"))]
  const config = { environments: { local: { baseUrl: site.url, secrets: ["WORD"] } } }
  for (const [name, content] of Object.entries({ ".vera/config.json": config, ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content))
  }
  const vera = (line, more = {}) =>
    new Promise((resume) => {
      const args = [resolve(import.meta.dirname, "../bin/vera-agent.js"), ...line.split(" ")]
      const env = { ...process.env, VERA_HOME: home, WORD: password, ...more }
      execFile(process.execPath, args, { cwd, env }, (error, stdout, stderr) =>
        resume({ code: error?.code ?? 0, stdout, stderr })
      )
    })
  return { cwd, home, vera }
}
const login = loginSteps("{{secret.WORD}}")
const orders = [goto("/orders"), heading("Orders", 500)]

describe("vera-agent role", () => {
  it("captures a role by steps, runs a test as it, lists it and removes it", async () => {
    const { cwd, home, vera } = project({ "login.json": login, "orders.json": orders })
    const captured = await vera("role capture member --steps login.json --json")
    expect(JSON.parse(captured.stdout)).toMatchObject({
      name: "member",
      environment: "local",
      canLogIn: true,
      canVerify: true
    })
    const wrong = await vera("role capture member --steps login.json", { WORD: "not-the-password" })
    expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("still asks for a password") })

    const verified = await vera("verify --steps orders.json --role member --json", { WORD: "" })
    expect([verified.code, site.state.logins]).toEqual([0, 1])
    for (const folder of [cwd, home])
      expect(leaks([password, ...site.state.issued], [captured, verified], folder)).toEqual([])

    expect((await vera("role list")).stdout).toMatch(/^member {2}captured .*, logs in by itself\n$/)
    expect((await vera("role remove membr")).stderr).toContain('Did you mean "member"?')
    expect((await vera("role remove member")).code).toBe(0)
    expect(JSON.parse((await vera("role list --json")).stdout)).toEqual({ roles: [] })
  })

  it("takes a storage state, refuses one that is wrong or logged out, and says when it has expired", async () => {
    const response = await fetch(`${site.url}/login`, {
      method: "POST",
      body: new URLSearchParams({ password }),
      redirect: "manual"
    })
    const cookie = { name: "sid", value: /sid=(\w+)/.exec(response.headers.get("set-cookie"))[1], domain: "127.0.0.1" }
    const { vera } = project({
      "state.json": `\uFEFF${JSON.stringify({ cookies: [cookie], credentials: [] }, null, 2).replaceAll("\n", "\r\n")}`,
      "other.json": { cookies: [{ ...cookie, domain: "shop.example" }] },
      "broken.json": { cookies: [{ ...cookie, value: undefined, expires: cookie.value }] },
      "orders.json": orders
    })
    const capture = (file, more = "") => vera(`role capture admin --storage-state ${file}${more}`)
    const [other, broken] = await Promise.all([capture("other.json"), capture("broken.json")])
    expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining("It is for shop.example.") })
    expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('"cookies.0.value" is missing or wrong') })
    expect((await capture("state.json")).code).toBe(0)

    site.expire()
    const expired = await vera("verify --steps orders.json --role admin --json")
    expect([expired.code, JSON.parse(expired.stdout).run.code]).toEqual([2, "role_expired"])
    expect((await capture("state.json", " --url /account")).stderr).toContain("asks this session to log in")
  })

  it("logs in with the repository's steps on an empty vault, and shares a failed spec's trace without secrets", async () => {
    const spec = `const { test, expect } = require("@playwright/test")
      test("echo", async ({ page }) => {
        await page.goto("/echo")
        await page.getByLabel("Word").fill("spelled-out-word")
        await page.getByText("Continue").click()
        await expect(page.locator("#done")).toBeVisible()
        await expect(page.locator("#done")).toHaveText("Other", { timeout: 200 })
      })`
    const { cwd, vera } = project({
      ".vera/roles/member.json": login,
      ".vera/tests/orders.json": { role: "member", steps: orders },
      "playwright.config.js": 'module.exports = { reporter: "null", use: { trace: "on", screenshot: "on" } }',
      "echo.spec.js": spec,
      ".gitignore": "node_modules\ntest-results\n"
    })
    symlinkSync(resolve(import.meta.dirname, "../../../node_modules"), join(cwd, "node_modules"), "junction")
    for (const line of ["init -q", "add -A", "-c user.name=Test -c user.email=test@example.com commit -qm Start"])
      execFileSync("git", line.split(" "), { cwd })

    const { results } = JSON.parse((await vera("test --json --html report.html")).stdout)
    expect(results.map((it) => `${it.name} ${it.status}`).sort()).toEqual(["echo failed", "orders passed"])
    const { artifacts } = results.find((it) => it.name === "echo")
    expect(artifacts.map((it) => it.kind).sort()).toEqual(["attachment", "trace"])
    expect(leaks([password, "spelled-out-word", ...site.state.issued], results, join(cwd, ".vera"))).toEqual([])
    expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("Download trace.zip")
  })
})
