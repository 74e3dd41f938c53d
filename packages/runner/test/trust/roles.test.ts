import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { runToPromise } from "@vera/core"
import { createRunner, FileVault } from "@vera/runner"
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest"
import { leaks } from "./leaks.ts"
import { click, fill, goto, heading, loginSteps, password, startSite, totpSeed } from "./site.ts"

const scratch = mkdtempSync(join(tmpdir(), "vera-roles-"))
const openVault = () => FileVault({ home: join(scratch, "home"), project: "site" })
const vault = openVault()
const site = await startSite()
let role = ""
let count = 0
let landmarks: unknown

const newRunner = (options = {}) =>
  createRunner({
    environment: { baseUrl: site.url, origins: [site.providerUrl] },
    secrets: { PASSWORD: password, SEED: totpSeed },
    artifactsDir: join(scratch, "artifacts"),
    evidence: "never",
    workers: 2,
    vault,
    ...options
  })
const runner = newRunner()
const define = (steps = loginSteps(), more = {}) =>
  runToPromise(vault.saveRole({ version: 1, name: role, login: { name: "Log in", steps }, capturedAtMs: 0, ...more }))
/** A role that knows how the site looks when logged in, which spares it the survey. */
const defineSurveyed = (steps = loginSteps()) => define(steps, { landmarks })
const stored = () => runToPromise(vault.role(role))
const run = (test, by = runner) => by.run(test, { role })
const statuses = async (...runs) => (await Promise.all(runs)).map((it) => it.code ?? it.status)
/** The page is complete once it has loaded, so a short wait is enough on any machine. */
const orders = [goto("/orders"), heading("Orders", 200)]
const me = { action: "http", url: "/me" }

beforeAll(async () => {
  role = "surveyed"
  await define()
  await run(orders)
  landmarks = (await stored()).landmarks
})
beforeEach(() => {
  role = `role${++count}`
  Object.assign(site.state, { logins: 0, wrongPasswords: 0, visits: 0, password })
})
afterAll(async () => {
  await runner.close()
  site.close()
  rmSync(scratch, { recursive: true, force: true })
})

describe("a role", () => {
  it("logs in once for all workers, is verified once by the next run, and is renewed once by two at a time", async () => {
    await defineSurveyed()
    expect(await statuses(run(orders), run(orders), run(orders))).toEqual(["passed", "passed", "passed"])
    expect(site.state.logins).toBe(1)

    site.state.visits = 0
    await using next = newRunner({ vault: openVault(), workers: 1 })
    expect(await statuses(run(orders, next), run(orders, next))).toEqual(["passed", "passed"])
    expect(site.state).toMatchObject({ logins: 1, visits: 1 })

    site.expire()
    const runs = await Promise.all([run(orders), run(orders), run(orders, next)])
    expect(runs.map((it) => it.status)).toEqual(["passed", "passed", "passed"])
    expect(runs[0].message).toMatch(/expired/)
    expect(site.state.logins).toBe(2)
  })

  it("leaves a real failure as it is, even one that ends the session", async () => {
    await defineSurveyed()
    const plain = await run([goto("/orders"), heading("Invoices", 200)])
    expect([plain.status, plain.attempts.length, site.state.logins]).toEqual(["failed", 1, 1])
    expect((await run([goto("/account"), click("Pay"), heading("Paid", 200)])).status).toBe("failed")
    expect((await run(orders)).status).toBe("passed")
  })

  it("does not let a test pass for what the login page lacks", async () => {
    await defineSurveyed()
    await run(orders)
    site.expire()
    const nothingUnpaid = [
      goto("/orders"),
      { action: "expect", target: { css: "#unpaid" }, visible: false, timeoutMs: 200 }
    ]
    expect((await run(nothingUnpaid)).status).toBe("failed")

    // A stranger stays on the home page, and an HTTP step is led to a login page that answers 200.
    const noGreeting = [goto("/"), { action: "expect", target: { text: "Hello" }, count: 0, timeoutMs: 200 }]
    const noDebt = [{ action: "http", url: "/orders", expect: { text: { not: { contains: "unpaid" } } } }]
    for (const steps of [noGreeting, noDebt]) {
      site.expire()
      expect((await run(steps)).status).toBe("failed")
    }
  })

  it("is not logged in by steps that leave it at a field for a code, or with a stranger's cookie", async () => {
    site.state.pages.code = '<label>Code <input></label><script>document.cookie = "half=1"</script>'
    await define([goto("/page?name=code"), fill("Code", "{{totp.SEED}}")])
    expect(await run(orders)).toMatchObject({ code: "login_failed", message: expect.stringContaining("still asks") })

    role = "stranger"
    site.state.pages.sorry = '<script>document.cookie = "guest=1"; history.replaceState(0, "", "/login")</script>'
    await define([goto("/page?name=sorry")])
    await using next = newRunner({ baseUrl: `${site.url}/account` })
    expect(await run(orders, next)).toMatchObject({ code: "login_failed", attempts: [] })
  })

  it("does not pass on a login page that it did not ask for, though its session is good", async () => {
    await defineSurveyed()
    const noDebt = [goto("/admin"), { action: "expect", target: { css: "#unpaid" }, visible: false }]
    const isKeptOut = [...noDebt, { action: "expect", url: "/login" }]
    expect(await statuses(run(noDebt), run(isKeptOut))).toEqual(["login_failed", "passed"])
  })

  it("survives a test that logs out, which breaks no other", async () => {
    await defineSurveyed()
    const logOut = [goto("/account"), click("Log out"), { action: "expect", url: "/login" }]
    const runs = await Promise.all([orders, logOut, orders, orders].map((it) => run(it)))
    expect(runs.map((it) => [it.status, it.message])).toEqual(Array(4).fill(["passed", undefined]))
    expect((await run(orders)).status).toBe("passed")
    expect(site.state.logins).toBe(2)
  })

  it("logs in again when a variable of its login names someone else", async () => {
    await define([{ action: "http", method: "POST", url: "/login", form: { user: "{{user}}", password } }, me])
    for (const user of ["ann", "ann", "bob"]) {
      await using next = newRunner({ environment: { baseUrl: site.url, variables: { user } } })
      expect((await run([me], next)).status).toBe("passed")
    }
    expect(site.state.logins).toBe(2)
  })

  it("never runs a mutating test twice", async () => {
    await defineSurveyed()
    const result = await run({ name: "Buy", tags: ["mutating"], steps: [goto("/expire"), ...orders] })
    expect([result.code, result.attempts.length]).toEqual(["role_expired", 1])
    const steps = [goto("/expire"), goto("/orders"), { action: "expect", target: { css: "body" }, visible: true }]
    expect((await run({ name: "Pass", tags: ["mutating"], steps })).code).toBe("role_expired")
  })

  it("is reported as expired when it cannot log in again, and tries a wrong password once", async () => {
    await defineSurveyed()
    await run(orders)
    site.expire()
    site.state.password = "changed"
    expect(await statuses(run(orders), run(orders), run(orders))).toEqual(Array(3).fill("role_expired"))
    expect(site.state.wrongPasswords).toBe(1)

    const { login, ...byHand } = await stored()
    role = "byHand"
    await runToPromise(vault.saveRole({ ...byHand, name: role }))
    expect(await run(orders)).toMatchObject({
      code: "role_expired",
      attempts: [],
      message: expect.stringContaining("role capture byHand")
    })
  })

  it("is not sent to another origin, and a missing one is named with the others", async () => {
    await define(loginSteps(password), { origin: "https://shop.example" })
    expect(await run(orders)).toMatchObject({
      code: "role_not_found",
      message: expect.stringContaining("captured for https://shop.example")
    })
    expect(site.state).toMatchObject({ logins: 0, wrongPasswords: 0 })
    expect((await runner.run(orders, { role: "nobody" })).message).toContain(role)
  })

  it("keeps a password that its login spells out from the tests that use it", async () => {
    await defineSurveyed(loginSteps(password))
    await run(orders)
    site.state.pages.echo = `<p>${encodeURIComponent(password)}</p>`
    await using next = newRunner({ secrets: {}, vault: openVault() })
    const result = await run(
      [goto("/page?name=echo"), { action: "expect", target: { css: "p" }, text: "x", timeoutMs: 200 }],
      next
    )
    expect(result.attempts[0].failure.seen).toContain("***")
    expect(leaks([password], result)).toEqual([])
  })

  it("logs in through an identity provider with a one-time code, and keeps every storage of both sites", async () => {
    const code = [fill("Code", "{{totp.SEED}}"), click("Continue")]
    await define([goto("/sso"), fill("Word", "{{secret.PASSWORD}}"), click("Continue"), ...code, heading("Welcome")])
    const kept = { action: "expect", target: { css: "body" }, text: { regex: "^(k7\\w+ ){3}19(69|70)$" } }
    const atProvider = [goto(`${site.providerUrl}/device`), { action: "expect", target: { css: "body" }, text: "30" }]
    expect(await run([goto("/kept"), kept, ...atProvider])).toMatchObject({ status: "passed" })
    // The login ended on an address that holds a token.
    expect((await stored()).landmarks.url).toBe(`${site.url}/`)

    const failed = await run([goto("/kept"), kept, { ...kept, text: "other", timeoutMs: 200 }])
    expect([failed.status, site.state.logins]).toEqual(["failed", 1])
    expect(leaks([...site.state.issued, password, totpSeed], failed, scratch)).toEqual([])
    expect(leaks([password, totpSeed], await stored())).toEqual([])
  })

  it("hands a rotating refresh token from test to test, and to the next run", async () => {
    await define([goto("/spa"), fill("Word", "{{secret.PASSWORD}}"), click("Continue"), heading("Inbox")])
    const inbox = [
      goto("/spa"),
      heading("Inbox"),
      { action: "script", code: "return localStorage.draft ?? (localStorage.draft = 1, 0)", expect: 0 }
    ]
    await using next = newRunner({ vault: openVault(), workers: 1 })
    expect(await statuses(run(inbox), run(inbox), run(inbox))).toEqual(Array(3).fill("passed"))
    expect(await statuses(run(inbox, next), run(inbox), run(inbox, next))).toEqual(Array(3).fill("passed"))
    expect(site.state.logins).toBe(1)
  })

  it("logs in and is verified by HTTP steps alone", async () => {
    await define([{ action: "http", method: "POST", url: "/login", form: { password: "{{secret.PASSWORD}}" } }, me])
    expect((await run([me])).status).toBe("passed")
    site.expire()
    expect([(await run([me])).status, site.state.logins]).toEqual(["passed", 2])
    expect((await stored()).verify.steps).toEqual([me])
  })
})
