import assert from "node:assert/strict"
import { freePort } from "../copyShop.mjs"

const page = `<button id="add">+</button><button id="double">×</button><output></output><script src="/app.js"></script>`
const script = (sum) => `const show = (value) => { document.querySelector("output").textContent = value }
function add() { show(${sum}) }
function double() { show(4 * 2) }
document.querySelector("#add").onclick = add
document.querySelector("#double").onclick = double
`

/** The main job, with a Playwright spec and a step test: record, break one function, select, run, fail. */
export const tryCommand = async ({ write, run, git }) => {
  const port = await freePort()
  const baseUrl = `http://127.0.0.1:${port}`
  write({
    ".gitignore": "node_modules\ntest-results\n",
    "index.html": page,
    "app.js": script("1 + 2"),
    "serve.cjs": `require("node:http").createServer(({ url }, response) => {
      const [file, type] = url === "/app.js" ? ["app.js", "text/javascript"] : ["index.html", "text/html"]
      response.writeHead(200, { "content-type": type }).end(require("node:fs").readFileSync(file))
    }).listen(${port}, "127.0.0.1")`,
    ".vera/config.json": { environments: { local: { baseUrl, start: "node serve.cjs" } } },
    ".vera/tests/double.yaml": `name: doubles
steps:
  - { action: goto, url: / }
  - { action: click, target: { css: "#double" } }
  - { action: expect, target: { css: output }, text: "8" }
`,
    "playwright.config.ts": `export default { testDir: "e2e", expect: { timeout: 2000 } }`,
    "e2e/add.spec.ts": `import { expect, test } from "@playwright/test"
test("adds", async ({ page }) => {
  await page.goto("/")
  await page.locator("#add").click()
  await expect(page.locator("output")).toHaveText("3")
})`
  })
  git("init", "--quiet", "--initial-branch=main")
  git("add", "--all")
  git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "-m", "Start")
  const statuses = (args, exitCode) =>
    JSON.parse(run("vera-agent", [...args, "--json"], exitCode)).results.map((it) => `${it.name} ${it.status}`)
  assert.deepEqual(statuses(["test"]).sort(), ["adds passed", "doubles passed"])
  run("vera-agent", ["doctor"])
  write({ "app.js": script("1 - 2") })
  assert.deepEqual(statuses(["check", "--run"], 3), ["adds failed"])
}
