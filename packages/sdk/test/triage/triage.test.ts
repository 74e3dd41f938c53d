import { readdirSync } from "node:fs"
import { createVera } from "@vera/sdk"
import { expect, it } from "vitest"
import { makeApp } from "../watch/app.ts"

const token = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtaWEifQ.c2lnbmF0dXJlLW9mLW1pYQ"

const pages = `const { readFileSync } = require("node:fs")
const html = (name) => readFileSync(\`src/\${name}.html\`)
function tax(response) {
  response.end("8")
}
function stock(response) {
  response.end("none")
}
require("node:http").createServer((request, response) => {
  const name = request.url.slice(1).split("?")[0]
  if (name === "tax") return tax(response)
  if (name === "stock") return stock(response)
  if (name !== "pay" && name !== "cart") return response.writeHead(503).end()
  response.writeHead(200, { "content-type": "text/html" }).end(html(name))
})`

const spec = `const { test, expect } = require("@playwright/test")
const shown = async (page, name) => {
  await page.goto(\`/\${name}\`, { waitUntil: "networkidle" })
  await page.getByTestId(name).waitFor({ timeout: (await page.getByTestId(name).count()) ? 0 : 1000 })
}
test("pay", ({ page }) => shown(page, "pay"))
test("cart", ({ page }) => shown(page, "cart"))
for (const name of ["tax", "tax again"])
  test(name, async ({ request }) => expect(await (await request.get("/tax?key=hush")).text()).toBe("8"))
test("stock", async ({ request }) => expect(await (await request.get("/stock")).text()).toBe("3"))`

it("labels the failures of a branch by what it changed, and by what the base's footprints hold", async () => {
  const app = await makeApp()
  app.write("src/server.js", `${pages}.listen(${app.port}, "127.0.0.1")`)
  // A tracker that is always down is no outage.
  app.write("src/pay.html", '<img src="/tracker"><button data-testid="pay">Pay</button>')
  app.write("src/cart.html", '<p data-testid="cart">Cart</p>')
  app.write("e2e/app.spec.js", spec)
  app.write(".gitignore", "node_modules\ntest-results\n")
  app.git("add", "-A")
  app.git("commit", "-m", "Sell")
  const vera = createVera({ cwd: app.root })
  const labelled = ({ results }) =>
    Object.fromEntries(results.flatMap((it) => (it.triage ? [[it.name, it.triage]] : [])))
  expect(labelled(await vera.test())).toMatchObject({ stock: { label: "unknown" } })

  // As in CI, only the map is there.
  for (const name of readdirSync(`${app.root}/.vera/cache/runs`)) app.remove(`.vera/cache/runs/${name}`)
  app.git("checkout", "-b", "change")
  app.edit("src/server.js", 'response.end("8")', "response.writeHead(500).end()")
  app.edit("src/pay.html", '"pay"', '"buy"')
  app.write("src/cart.html", `<script>throw new Error("No cart for ${token}")</script>`)
  const report = await vera.check({ run: true })

  const tax = { label: "app-bug", cause: "GET /tax answers 500" }
  expect(labelled(report)).toMatchObject({
    tax,
    "tax again": tax,
    cart: { label: "app-bug", cause: "The page throws Error: No cart for ***" },
    pay: { label: "test-bug", cause: 'The test id "pay" is now "buy" in src/pay.html' },
    stock: { label: "already-failing" }
  })
  expect(labelled(report).tax.evidence).toContain("src/server.js: ran tax")
  expect(report.exitCode).toBe(3)
  expect(JSON.stringify(report)).not.toMatch(/hush|eyJzdWIi/)
}, 180_000)
