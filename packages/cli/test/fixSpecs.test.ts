import { readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { listenOn, workspace } from "../../runner/test/project.ts"
import { statuses, veraIn } from "./app.ts"

const pages = (id, total) => ({
  "/greet": `<h1>Greeter</h1><form data-qa="${id("form")}" onsubmit="out.value = 'Hello ' + who.value; return false">
    <label>Name <input id="who"></label><button>Greet</button></form><output id="out"></output>`,
  "/sum": `<h1>Basket</h1><p>Total for Ada Customer <b data-qa="${id("total")}">${total}</b></p>`
})

// Each locator is asked at once, so that no run waits for a lost one.
const greeter = `\uFEFFimport type { Page } from '@playwright/test'

export class Greeter {
\tconstructor(private page: Page) {}
\tasync greet(name: string) {
\t\tawait this.page.goto('/greet')
\t\tconst button = this.page
\t\t\t.getByTestId('form') // é
\t\t\t.getByRole('button')
\t\tif (!(await button.count())) throw new Error('Lost')
\t\tawait this.page.getByLabel('Name').fill(name)
\t\tawait button.click()
\t}
}
`.replaceAll("\n", "\r\n")

// A failure costs a new worker and browser, so there are few. The other refusals are tested on made-up runs.
const spec = `import { expect, test } from "@playwright/test"
import { Greeter } from "./Greeter.js"
for (const name of ["Ann", "Bo"])
  test("greets " + name, async ({ page }) => {
    await new Greeter(page).greet(name)
    await expect(page.getByRole("status")).toHaveText("Hello " + name)
  })
test("sums", async ({ page }) => {
  await page.goto("/sum")
  expect(await page.getByTestId("total").allTextContents()).toEqual(["5"])
})
`

it("proves one proposal for a page object, leaves a bug red, and edits only on a yes", async () => {
  let served = pages((id) => id, 5)
  const { port } = await listenOn(({ url }, response) =>
    response.setHeader("content-type", "text/html").end(served[url])
  )
  const use = { baseURL: `http://127.0.0.1:${port}`, testIdAttribute: "data-qa" }
  const repo = repository({
    ".gitignore": "node_modules\ntest-results\n*.vera-map\n",
    "package.json": { type: "module" },
    "playwright.config.js": `export default ${JSON.stringify({ workers: 1, timeout: 0, use })}`,
    "Greeter.ts": greeter,
    "app.spec.ts": spec
  })
  symlinkSync(join(workspace, "node_modules"), join(repo.root, "node_modules"), "junction")
  const vera = async (args) => (await veraIn(repo.root, [...args.split(" "), "--json"])).report
  expect(Object.values(statuses(await vera("test")))).toEqual(["passed", "passed", "passed"])

  await veraIn(repo.root, ["map", "export", "out.vera-map"])
  const map = `${gunzipSync(readFileSync(join(repo.root, "out.vera-map")))}`
  expect(map).toContain("/sum")
  expect(map).not.toMatch(/Ada Customer|"elements"/)

  served = pages((id) => `new-${id}`, 6)
  // The other user of the page object has not failed yet, and is part of the proof all the same.
  await vera("test Ann sums")
  const { proposals, refusals } = await vera("fix")
  expect(refusals).toMatchObject([{ test: { name: "sums" }, reason: "still-fails" }])
  expect(proposals).toMatchObject([{ needsPerson: false, tests: [{ name: "greets Ann" }] }])
  expect(repo.git("status", "--porcelain")).toBe("")

  await vera(`fix --apply ${proposals[0].id}`)
  expect(repo.read("Greeter.ts")).toBe(greeter.replace("'form'", "'new-form'"))
  expect(repo.read("app.spec.ts")).toBe(spec)
}, 300_000)
