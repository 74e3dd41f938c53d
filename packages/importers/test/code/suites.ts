const playwright = {
  "playwright.config.ts": `import { defineConfig } from "@playwright/test"
    export default defineConfig({ use: { baseURL: "https://pantry.test", testIdAttribute: "data-qa" } })`,
  "tsconfig.json": `{ "compilerOptions": { "paths": { "@pages/*": ["./pages/*"] } } }`,
  "pages/Pantry.ts": `import type { Page } from "@playwright/test"
    class Base { constructor(protected readonly page: Page) {} async open(hash = "") { await this.page.goto("/" + hash) } }
    export class Pantry extends Base {
      readonly rows = this.page.getByRole("listitem")
      async add(name: string) { await this.page.getByTestId("item").fill(name); await this.page.getByText("Add it").click() }
    }`,
  "fixtures.ts": `import { test as base } from "@playwright/test"
    import { Pantry } from "@pages/Pantry"
    export const test = base.extend<{ pantry: Pantry }>({
      pantry: async ({ page }, use) => { const pantry = new Pantry(page); await pantry.open(); await use(pantry) }
    })
    export { expect } from "@playwright/test"`,
  "items.json": `["Salt", "Oil"]`,
  "pantry.spec.ts": `import { test, expect } from "./fixtures"
    import items from "./items.json"
    for (const item of items) test("adds " + item, async ({ pantry }) => {
      const name = item + " " + Date.now()
      await pantry.add(name)
      await expect(pantry.rows.last()).toHaveText(name)
    })
    test("logs in", async ({ pantry, page }) => {
      await page.getByLabel("Password").fill("s3cret-word")
      await expect(page.locator("#status")).toHaveText(/^Wel/)
    })
    test("reads rows", async ({ pantry }) => {
      const names: string[] = []
      for (const row of await pantry.rows.all()) names.push((await row.textContent())!.trim())
      expect(names).toEqual(["Rice", "Beans"])
    })
    test("closes a banner if it is there", async ({ pantry, page }) => {
      if (await page.locator("#banner").isVisible()) await page.getByText("OK", { exact: true }).click()
      await expect(page.locator("#banner")).toHaveCount(0)
      await expect(page.locator("#hint")).not.toBeVisible()
    })
    test("looks in a frame", async ({ pantry, page }) => {
      await expect(page.frameLocator("iframe").locator("b")).toContainText("Ins")
    })
    test("opens a tab", async ({ pantry, page }) => {
      const [help] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link").click()])
      await expect(help.locator("h1")).toHaveText("Help")
      await expect(page).toHaveTitle("Pantry")
    })
    test("accepts a dialog", async ({ pantry, page }) => {
      page.once("dialog", (dialog) => { expect(dialog.message()).toBe("Sure?"); dialog.accept() })
      await page.click("#clear")
      await expect.poll(() => page.locator("#status").textContent()).toBe("Cleared")
    })
    test("awaits a response", async ({ pantry, page }) => {
      const answer = page.waitForResponse((it) => it.url().includes("/api/") && it.status() === 200)
      await page.click("#load")
      expect((await (await answer).json()).name).toBe("Flour")
    })
    test("fakes a response", async ({ pantry, page }) => {
      await page.route("**/api/stock*", (route) => route.fulfill({ json: { name: "Sugar" } }))
      await page.click("#load")
      await expect(page.locator("#status")).toHaveText("Sugar")
    })
    test("runs a script", async ({ pantry, page }) => {
      expect(await page.evaluate((key: string): string => (localStorage as Storage).getItem(key)!, "theme")).toBe("dark")
    })
    test("calls the API", async ({ request }) => {
      expect(await (await request.post("/api/items", { data: { name: "Tea" } })).json()).toEqual({ name: "Tea", id: 7 })
    })
    test("logs no error", async ({ page }) => {
      const errors = []
      page.on("console", (message) => { if (message.type() === "error") errors.push(message.text()) })
      await page.goto("/#noisy")
      expect(errors).toEqual([])
    })`
}

const cypress = {
  "cypress.config.js": `module.exports = require("cypress").defineConfig({ e2e: { baseUrl: "https://pantry.test" } })`,
  "cypress/fixtures/stock.json": `{ "name": "Sugar" }`,
  "cypress/support/e2e.js": `Cypress.Commands.add("qa", (id) => cy.get("[data-qa=" + id + "]"))
    Cypress.Commands.add("addItem", (name) => { cy.qa("item").type(name); cy.contains("Add it").click() })`,
  "cypress/e2e/pantry.cy.js": `describe("pantry", () => {
    beforeEach(() => cy.visit("/"))
    it("adds an item", () => { cy.addItem("Salt"); cy.get("li").should("have.length", 3).last().should("have.text", "Salt") })
    it("adds by a key", () => { cy.qa("item").type("Oix{backspace}l{enter}"); cy.get("li:last").should("contain", "Oil") })
    it("minds case", () => { cy.contains("li", "Beans") })
    it("takes any of several", () => { cy.get("ul").children().should("have.class", "low").and("not.have.class", "high") })
    it("walks the tree", () => { cy.contains("Rice").siblings().not(":contains(Rice)").filter(".low").parents("ul").should("be.visible") })
    it("logs in", () => { cy.get("#password").type("s3cret-word"); cy.get("#status").invoke("text").should("match", /^Wel/) })
    it("accepts dialogs", () => { cy.get("#clear").click(); cy.get("#status").should(($it) => expect($it.text()).to.eq("Cleared")) })
    it("waits for an intercept", () => {
      cy.intercept("GET", "/api/*").as("stock"); cy.get("#load").click()
      cy.wait("@stock").its("response.body.name").should("eq", "Flour")
    })
    it("answers with a fixture", () => {
      cy.intercept("/api/stock*", { fixture: "stock" }); cy.get("#load").click(); cy.contains("#status", "Sugar")
    })
    it("passes a value on", function () {
      cy.request("POST", "/api/items", { name: "Tea" }).its("body").as("tea")
      cy.then(function () { expect(this.tea).to.deep.include({ id: 7 }) })
    })
    it("goes through each", () => { cy.get("li").each(($li, at) => { cy.wrap($li).should("have.text", ["Rice", "Beans"][at]) }) })
    it("reads the window", () => {
      cy.url().should("eq", "https://pantry.test/")
      cy.window().then((win) => expect(win.localStorage.getItem("theme")).to.eq("dark"))
    })
    it("fails on an uncaught error", () => { cy.visit("/?again#noisy") })
  })`
}

const webdriverio = {
  "wdio.conf.js": `exports.config = { baseUrl: "https://pantry.test" }`,
  "pantry.page.js": `class Pantry {
      get rows() { return $$("li") }
      async add(name) { await $("#item").setValue(name); await $("button*=Add").click() }
      async row(name) { for (const row of await this.rows) if ((await row.getText()) === name) return row }
    }
    module.exports = new Pantry()`,
  "pantry.e2e.js": `const pantry = require("./pantry.page")
    describe("pantry", () => {
      beforeEach(() => browser.url("/"))
      it("adds an item", async () => { await pantry.add("Salt"); await expect(pantry.rows).toBeElementsArrayOfSize(3) })
      it("takes the first match", async () => { await expect($("li")).toHaveText("Rice"); await expect(browser).toHaveTitle("Pantry") })
      it("searches a list", async () => { await expect(await pantry.row("Beans")).toHaveElementClass("low") })
      it("waits until", async () => {
        await $("#clear").click(); await browser.acceptAlert()
        await browser.waitUntil(async () => (await $("#status").getText()) === "Cleared")
      })
      it("looks in a frame", async () => { await browser.switchFrame($("iframe")); expect(await $("b").getText()).toBe("Inside") })
    })`
}

const testcafe = {
  "pantry.js": `import { ClientFunction, Selector } from "testcafe"
    const rows = Selector("li")
    const stored = ClientFunction((key) => localStorage.getItem(key))
    fixture\`Pantry\`.page\`https://pantry.test/\`
    test("adds an item", async (t) => { await t.typeText("#item", "Salt").pressKey("enter").expect(rows.count).eql(3) })
    test("minds case", async (t) => { await t.expect(rows.withText("Beans").parent("ul").exists).ok() })
    test("chooses an option", async (t) => {
      await t.click("#size").click(Selector("option").withText("Large")).expect(Selector("#size").value).eql("l")
    })
    test("waits for a property", async (t) => {
      await t.setNativeDialogHandler(() => true).click("#clear").expect(Selector("#status").innerText).contains("Clear")
    })
    test("filters by a function", async (t) => { await t.expect(rows.filter((it) => it.matches(".low")).count).eql(1) })
    test("runs a client function", async (t) => { await t.expect(stored("theme")).eql("dark") })`
}

const selenium = {
  "pantry.test.js": `const { Builder, By, Key, until } = require("selenium-webdriver")
    const assert = require("node:assert")
    describe("pantry", function () {
      let driver
      before(async () => { driver = await new Builder().forBrowser("chrome").build() })
      beforeEach(() => driver.get("https://pantry.test/"))
      after(() => driver.quit())
      it("adds an item", async () => {
        await driver.findElement(By.name("item")).sendKeys("Salt", Key.ENTER)
        assert.strictEqual((await driver.findElements(By.className("row"))).length, 3)
      })
      it("waits for a text", async () => {
        await driver.findElement(By.id("password")).sendKeys("s3cret-word")
        await driver.wait(until.elementTextIs(driver.findElement(By.css("#status")), "Welcome"), 3000)
      })
      it("maps a list", async () => {
        const rows = await driver.findElements(By.xpath("//li"))
        assert.deepStrictEqual(await Promise.all(rows.map((it) => it.getText())), ["Rice", "Beans"])
      })
      it("gives no text for what is hidden", async () => { assert.equal(await driver.findElement(By.id("hint")).getText(), "") })
    })`
}

export const suites = { playwright, cypress, webdriverio, testcafe, selenium }
