import { existsSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { convertSuite } from "../../src/importSuite.ts"
import { convert, writeSuite } from "./suite.ts"
import { suites } from "./suites.ts"

const head = `import { test, expect } from "@playwright/test"; import other from "some-package"\n`
const spec = (body, before = "") => ({
  "a.spec.ts": `${head}${before}\ntest("t", async ({ page }) => { await page.goto("/")\n${body}\n})`
})

describe("code that is not understood", () => {
  it.each([
    "await other(page)",
    "await page.clock.install()",
    "await expect(page).toHaveScreenshot()",
    "await expect(page.locator('a')).toBeShiny()",
    "await page.locator('a').click({ fancy: true })",
    "expect(other.value).toBe(1)",
    "expect(other.value).not.toBeUndefined()",
    "if (other.flag) await expect(page.locator('a')).toBeVisible()",
    "if (other.flag) return",
    "for (const it of other.list) await page.click(it)",
    "other.list.forEach((it) => expect(it).toBe(1))",
    "await Promise.race([page.click('a'), page.click('b')])",
    "page.on('request', (it) => expect(it.url()).toContain('x'))",
    "const seen = []; page.on('request', (it) => seen.push(it)); expect(seen).toEqual([])",
    "await page.route('**', (route) => route.request().method() === 'GET' ? route.abort() : route.continue())",
    "setTimeout(() => expect(1).toBe(2), 5)",
    "console.log(() => 1, await other())",
    "try { await other() } catch {}",
    "test.skip(await page.isVisible('a'))",
    "expect(false).toBeTruthy()",
    "await require('util').promisify(other.exec)('seed')",
    "const want = { a: 1 }; require('lodash').set(want, 'b', 2)",
    "require('fs').readFile('a.spec.ts', 'utf8', () => expect(1).toBe(2))",
    "while (true) {}",
    "const again = () => again(); again()",
    "let s = 'ab'; for (;;) s += s",
    "await page.fill('a', 'a'.repeat(40).concat('!').replace(/^(a+)+$/, ''))",
    "await page.fill('a', [].constructor.constructor('return 1')())"
  ])("leaves the test incomplete, with its line: %s", async (body) => {
    const { tests, lostBy, losses } = await convert("playwright", spec(body))
    expect(lostBy(tests[0])[0]?.source).toBe("a.spec.ts:4")
    expect(losses.map((it) => it.source)).toContain("a.spec.ts:4")
  })

  it.each([
    "cy.task('seed')",
    "cy.get('a').should('be.shiny')",
    "cy.get('a').then(($a) => { expect($a).to.be.shiny })",
    "cy.get('a').then(($a) => expect($a).to.be.shiny)",
    "cy.on('fail', () => false)",
    "cy.wait('@never')"
  ])("does so in Cypress too: %s", async (body) => {
    const { tests, lostBy } = await convert("cypress", { "a.cy.js": `it("t", () => { cy.visit("/")\n${body} })` })
    expect(lostBy(tests[0])[0]?.source).toBe("a.cy.js:2")
  })

  it.each([
    ["skipJsErrors(false)", "expect"],
    ["skipJsErrors({ message: /ads/ })", "unconverted"]
  ])("does not let TestCafe's %s forgive every error", async (setting, action) => {
    const code = `fixture("f").page("http://localhost/").${setting}\ntest("t", async () => {})`
    const { tests, stepsOf } = await convert("testcafe", { "a.js": code })
    expect(stepsOf(tests[0]).map((it) => it.action)).toContain(action)
  })

  it("keeps Selenium's wait for an alert that is not answered", async () => {
    const code = `const { Builder, until } = require("selenium-webdriver")
      it("t", () => new Builder().build().wait(until.alertIsPresent()))`
    const { tests } = await convert("selenium", { "a.test.js": code })
    expect(tests[0].steps).toMatchObject([{ action: "expect", dialog: { exists: true } }])
  })

  it("keeps an assertion that depends on the environment", async () => {
    const { tests, stepsOf } = await convert(
      "playwright",
      spec("if (process.env.FULL) await expect(page).toHaveTitle('A')")
    )
    expect(stepsOf(tests[0]).map((it) => it.action)).toEqual(["goto", "if", "expect"])
    expect(tests[0].variables).toEqual({ FULL: "" })
  })

  it("keeps a wait that a helper returns on one side of a condition", async () => {
    const helper = "const leave = async (page) => { if (await page.isVisible('a')) return page.waitForURL('/b') }"
    const { tests, stepsOf } = await convert("playwright", spec("await leave(page)", helper))
    expect(stepsOf(tests[0])).toContainEqual(expect.objectContaining({ action: "expect", url: "/b" }))
  })

  it("reports tests that cannot be listed, and hooks that a package may add", async () => {
    const { tests, lostBy } = await convert("playwright", {
      "a.spec.ts": `${head}other.each((it) => { test("hidden " + it, async () => {}) })`,
      "b.spec.ts": `${head}for (const it of other.list) test("looped", async ({ page }) => page.goto("/"))`,
      "c.spec.ts": `${head}other.addHooks()\ntest("hooked", async ({ page }) => page.goto("/"))`
    })
    expect(tests.map((it) => lostBy(it)[0]?.source).sort()).toEqual(["a.spec.ts:2", "b.spec.ts:2", "c.spec.ts:2"])
  })

  it("reports a test that needs a value or a page from the test before it", async () => {
    const { tests, lostBy } = await convert("playwright", {
      "a.spec.ts": `${head}let id = "none"
        test("first", async ({ page }) => { await page.goto("/"); id = await page.title() })
        test("value", async ({ page }) => { await page.goto("/" + id) })
        test("page", async ({ page }) => { await expect(page.locator("a")).toBeHidden() })`
    })
    expect(tests.map((it) => lostBy(it)[0]?.reason)).toEqual([
      undefined,
      expect.stringContaining("earlier test"),
      expect.stringContaining("test before")
    ])
  })
})

describe("an import of code", () => {
  it("runs none of it, and reads nothing outside the project", async () => {
    const outside = writeSuite({ "key.txt": "outside-text" })
    const made = JSON.stringify(join(outside, "made"))
    const cwd = writeSuite({
      ...spec(
        "await page.fill('a', fs.readFileSync('link.txt', 'utf8') + fs.readFileSync('.env', 'utf8'))",
        `import fs from "fs"; fs.writeFileSync(${made}, "")`
      ),
      ".env": "env-text"
    })
    symlinkSync(join(outside, "key.txt"), join(cwd, "link.txt"))
    const conversion = await convertSuite({ format: "playwright", cwd, paths: ["."] })
    expect(JSON.stringify(conversion)).not.toMatch(/outside-text|env-text/)
    expect(conversion.losses).toHaveLength(2)
    expect(existsSync(JSON.parse(made))).toBe(false)
  })

  it("goes on past a file that is cut short or nested too deep, and names it", async () => {
    const { tests, losses } = await convert("playwright", {
      ...spec(""),
      "b.spec.ts": `${head}test("x", () => {`,
      "c.spec.ts": head + "[".repeat(100_000)
    })
    expect(tests).toHaveLength(1)
    expect(losses.map((it) => it.reason)).toEqual([
      expect.stringMatching(/b.spec.ts:2 has a syntax error/),
      expect.stringMatching(/c.spec.ts is nested/)
    ])
  })

  it("gives the same for a byte order mark and Windows line ends, and names a file in UTF-16", async () => {
    const text = spec("await page.fill('#é', `一\n二`)\nawait other()")["a.spec.ts"]
    const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`
    const [clean, other] = await Promise.all([text, saved].map((it) => convert("playwright", { "é.spec.ts": it })))
    expect([other.tests, other.losses]).toEqual([clean.tests, clean.losses])
    await expect(convert("playwright", { "a.spec.ts": Buffer.from(saved, "utf16le") })).rejects.toThrow("not UTF-8")
  })

  it("keeps skip and only", async () => {
    const body = "() => { cy.visit('/') }"
    const { tests } = await convert("cypress", {
      "a.cy.js": `it("plain", ${body}); it.skip("skipped", ${body}); describe.skip("d", () => it("inside", ${body})); it("pending")`,
      "b.cy.js": `it.only("only", ${body}); it("beside", ${body})`
    })
    expect(tests.filter((it) => !it.skip).map((it) => it.name)).toEqual(["plain", "only"])
    expect(tests).toHaveLength(6)
  })

  it("makes one group of a helper that tests share, with a parameter for what differs", async () => {
    const { tests, groups } = await convert("playwright", suites.playwright)
    const [param] = Object.keys(groups["playwright/add"].params)
    expect(groups["playwright/add"].steps[0]).toEqual({
      action: "fill",
      target: { testId: "item" },
      value: `{{${param}}}`
    })
    expect(tests[1].steps[1]).toEqual({
      action: "use",
      group: "playwright/add",
      with: { [param]: expect.stringMatching(/^Oil \{\{now/) }
    })
  })

  it("writes no credential, whether it goes through a group or is a variable's fallback", async () => {
    const { tests, groups, losses, environment } = await convert("cypress", {
      "cypress.config.js": `module.exports = { env: { apiToken: "config-token-1" } }`,
      "a.cy.js": `const logIn = (word) => { cy.visit("/"); cy.get("#password").type("{selectall}" + word + "{enter}") }
        it("a", () => logIn("first-word"))
        it("b", () => logIn("second-word"))
        it("c", () => logIn(process.env.ADMIN_PASSWORD || "third-word"))
        it("d", () => cy.request({ url: "/a", headers: { Authorization: Cypress.env("apiToken") } }))
        it("e", () => { cy.visit("/").then((win) => win.localStorage.setItem("password", "fourth")); cy.get("a").then(($a) => logIn($a.text() ? "fifth-word" : "sixth-word")) })`
    })
    expect(JSON.stringify([tests, groups, losses, environment])).not.toMatch(
      /(first|second|third|fifth|sixth)-word|config-token|fourth/
    )
    expect(environment.secrets).toEqual(
      expect.arrayContaining(["ADMIN_PASSWORD", "PASSWORD", "PASSWORD_2", "apiToken"])
    )
  })
})

it("does not let a script ask the recorded host", async () => {
  const body = `await page.evaluate(() => fetch("https://shop.example.com/api/all", { method: "DELETE" }))`
  const { tests, lostBy } = await convert("playwright", spec(body))
  expect(lostBy(tests[0])).toMatchObject([{ reason: expect.stringContaining("shop.example.com") }])
})

it("hides a password that the keyboard types into the field that was clicked", async () => {
  const { secrets } = await convert(
    "playwright",
    spec(`await page.click("#password"); await page.keyboard.type("letmein")`)
  )
  expect(secrets).toEqual({ PASSWORD: "letmein" })
})
