import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Suite } from "@vera/core"
import { beforeAll, describe, expect, it } from "vitest"
import { config, listenOn, makeProject, type Run } from "./project.ts"

const key = "k9Xp2Lq7Vz4Rt8Wm3Nb6"
const html = `<main>
  <form data-qa="login"><label>Password <input type="password" oninput="echo.textContent = this.value"></label>
    <p id="echo" data-qa="echo"></p><p data-qa="key">Your key is ${key}</p></form>
  <ul><li data-qa="row">Tea <button>Buy</button></li><li data-qa="row">Coffee <button>Buy</button></li></ul>
  <iframe srcdoc="<button>Inner</button>"></iframe>
  <script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", '<a href="/done?token=1">Later</a>'), 100)</script>
</main>`

const shop = `import type { Page } from "@playwright/test"
export class Shop {
  rows
  constructor(page: Page) {
    this.rows = page.getByTestId("row")
  }
}`

const spec = `import { test, expect } from "@playwright/test"
import { Shop } from "./Shop"
test.beforeEach(({ page }) => page.goto("/shop?session=1"))
test("buys", async ({ page }) => {
  await new Shop(page).rows.filter({ hasText: "Coffee" }).getByRole("button").click()
  await expect(page.getByText("Sold out")).toBeHidden()
  expect(await page.textContent("li")).toContain("Tea")
  await expect(page.frameLocator("iframe").getByRole("button")).toHaveText("Inner")
  await page.getByRole("link", { name: "Later" }).click()
  await expect(page).toHaveURL(/done/)
})
test("signs in", async ({ page }) => {
  await expect(page.getByTestId("echo")).toBeEmpty()
  await page.getByLabel("Password").fill("open sesame")
  await expect(page.getByTestId("echo")).toBeVisible()
  await expect(page.getByTestId("key")).toBeVisible()
})
test("loses", async ({ page }) => {
  await expect(page.getByTestId("login").getByTestId("gone")).toBeVisible({ timeout: 200 })
})
test("waits", async ({ page }) => {
  await page.getByRole("link").waitFor()
  const click = page.getByTestId("gone").click()
  await page.title()
  test.setTimeout(1)
  await click
})`

describe("the elements of a Playwright test", () => {
  let project: ReturnType<typeof makeProject>
  let run: Run
  let suite: Suite
  const usesOf = (title: string, from = run) =>
    from.of("Recorded").find(({ id }) => id.endsWith(title))?.recording.elements ?? []

  beforeAll(async () => {
    const { port } = await listenOn((request, response) =>
      response.setHeader("content-type", "text/html").end(request.url?.startsWith("/shop") ? html : "Done")
    )
    const use = { baseURL: `http://127.0.0.1:${port}`, testIdAttribute: "data-qa" }
    project = makeProject({ "playwright.config.cjs": config({ use }), "Shop.ts": shop, "a.spec.ts": spec })
    suite = await project.list()
    run = await project.run({ suite, only: ["buys", "signs in"] })
  }, 120_000)

  it("are in order, with negative assertions marked", () => {
    expect(run.statuses).toEqual({ buys: "passed", "signs in": "passed" })
    expect(usesOf("buys").map(({ kind, call }) => `${kind} ${call}`)).toEqual([
      "action click",
      "absence to.be.hidden",
      "read textContent",
      "assertion expect",
      "assertion to.have.text",
      "action click",
      "assertion expect"
    ])
  })

  it("have the place and the element of each call of a chain", () => {
    expect(usesOf("buys")[0]).toMatchObject({
      url: "/shop",
      links: [
        { site: { file: "Shop.ts", line: 5, column: 22 }, count: 2, element: { testId: "row", text: "Coffee Buy" } },
        { site: { file: "a.spec.ts", line: 5 }, count: 1 },
        { selector: "internal:role=button", count: 1, element: { accessibleName: "Buy", item: { text: "Coffee" } } }
      ]
    })
    expect(usesOf("buys")[2]?.links).toMatchObject([
      { selector: "li", site: { file: "a.spec.ts", line: 7, column: 21 } }
    ])
  })

  it("include one in a frame, and one that came late and left with its click", () => {
    expect(usesOf("buys")[4]?.links[0]?.element).toMatchObject({ text: "Inner" })
    expect(usesOf("buys")[5]?.links[0]?.element).toMatchObject({ role: "link", href: "/done" })
  })

  it("hold neither a typed password nor a key that the page shows", () => {
    const recorded = JSON.stringify(usesOf("signs in"))
    expect(recorded).toContain("Your key is ***")
    expect(recorded).not.toMatch(new RegExp(`sesame|${key}`))
  })

  it("are read anew once the page has changed", () => {
    expect([0, 2].map((at) => usesOf("signs in")[at]?.links[0]?.element?.text)).toEqual([undefined, "***"])
  })

  it("in a trial, come with the page where a locator failed, and from files that stay as they are", async () => {
    const trial = new Map([["Shop.ts", shop.replace('getByTestId("row")', 'getByRole("listitem")')]])
    const tried = await project.run({ suite, only: ["buys", "loses", "waits"], trial })
    expect(tried.statuses).toEqual({ buys: "passed", loses: "failed", waits: "failed" })
    expect(usesOf("buys", tried)[0]?.links[0]?.selector).toBe("internal:role=listitem")
    expect(readFileSync(join(project.root, "Shop.ts"), "utf8")).toBe(shop)
    expect(usesOf("loses", tried).at(-1)?.survey).toMatchObject({ found: [["/html[1]/body[1]/main[1]/form[1]"], []] })
    const { survey } = usesOf("waits", tried).at(-1) ?? {}
    expect(survey?.candidates.map(({ text }) => text)).toContain("Later")
  }, 120_000)
})
