import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { listenOn, workspace } from "../../runner/test/project.ts"
import { statuses, veraIn } from "./app.ts"

const pages = (id) => ({
  "/greet": `<h1>Greeter</h1><form data-qa="${id("form")}" onsubmit="out.value = 'Hello ' + who.value; return false">
    <label>Name <input id="who" data-qa="${id("name")}"></label><button>Greet</button></form><output id="out"></output>`,
  "/sum": `<h1>Basket</h1><p>Total <b data-qa="${id("total")}">${id("total") === "total" ? 5 : 6}</b></p>`,
  "/menu": `<h1>Menu</h1><button data-qa="${id("dish-soup")}" onclick="out.value = 'Served'">Soup</button><output id="out"></output>`,
  "/note": `<h1>Notes</h1><p data-qa="${id("note")}">Mind the step</p><button onclick="this.previousSibling.remove()">Close</button>`,
  "/door": `<h1>Door</h1><button data-qa="${id("bell")}">Ring the bell</button>`
})

// Each locator is asked at once, so that no run waits for a lost one.
const greeter = `\uFEFFimport type { Page } from '@playwright/test'
import { ids } from './ids.js'

const now = async (it) => ((await it.count()) ? it : Promise.reject(new Error('Lost')))

export class Greeter {
\tconstructor(private page: Page) {}
\tasync greet(name: string) {
\t\tawait this.page.goto('/greet')
\t\tawait (await now(this.page.getByTestId(ids.name))).fill(name)
\t\tawait (await now(this.page
\t\t\t.getByTestId('form') // é
\t\t\t.getByRole('button'))).click()
\t}
}
`.replaceAll("\n", "\r\n")

const spec = `import { expect, test } from "@playwright/test"
import { Greeter } from "./Greeter.js"
for (const name of ["Ann", "Bo"])
  test("greets " + name, async ({ page }) => {
    await new Greeter(page).greet(name)
    await expect(page.getByRole("status")).toHaveText("Hello " + name)
  })
const open = (title, path, body) => test(title, async ({ page }) => { await page.goto(path); await body(page) })
open("sums", "/sum", async (page) => expect(await page.getByTestId("total").allTextContents()).toEqual(["5"]))
open("serves", "/menu", async (page) => {
  const dish = (name) => page.getByTestId("dish-" + name)
  expect(await dish("soup").count()).toBe(1)
})
open("closes", "/note", async (page) => {
  const note = page.getByTestId("note")
  expect(await note.isVisible()).toBe(true)
  await page.getByRole("button").click()
  await expect(note).toBeHidden()
})
open("rings", "/door", async (page) => {
  if (!(await page.getByTestId("bell").count())) throw new Error("No bell")
})
`

it("proves one proposal for a page object, refuses what is unsafe, and edits only on a yes", async () => {
  let served = pages((id) => id)
  const { port } = await listenOn(({ url }, response) =>
    response.setHeader("content-type", "text/html").end(served[url])
  )
  const use = { baseURL: `http://127.0.0.1:${port}`, testIdAttribute: "data-qa" }
  const repo = repository({
    ".gitignore": "node_modules\ntest-results\n",
    "package.json": { type: "module" },
    "playwright.config.js": `export default ${JSON.stringify({ workers: 1, use })}`,
    "ids.ts": "export const ids = { name: `name` } as const\n",
    "Greeter.ts": greeter,
    "app.spec.ts": spec
  })
  symlinkSync(join(workspace, "node_modules"), join(repo.root, "node_modules"), "junction")
  const vera = async (args) => (await veraIn(repo.root, [...args.split(" "), "--json"])).report
  expect(new Set(Object.values(statuses(await vera("test"))))).toEqual(new Set(["passed"]))

  served = pages((id) => `new-${id}`)
  // The other user of the page object has not failed yet, and is part of the proof all the same.
  await vera("test Ann sums serves closes rings")
  const { proposals, refusals } = await vera("fix")
  expect(Object.fromEntries(refusals.map(({ test, reason }) => [test.name, reason]))).toEqual({
    sums: "still-fails",
    serves: "not-editable",
    closes: "negative-assertion",
    rings: "asserts-nothing"
  })
  expect(proposals).toMatchObject([{ needsPerson: false, tests: [{ name: "greets Ann" }] }])
  expect(repo.git("status", "--porcelain")).toBe("")

  await vera(`fix --apply ${proposals[0].id}`)
  expect(repo.read("Greeter.ts")).toBe(greeter.replace("'form'", "'new-form'"))
  expect(repo.read("ids.ts")).toBe("export const ids = { name: `new-name` } as const\n")
  expect(repo.read("app.spec.ts")).toBe(spec)
}, 600_000)
