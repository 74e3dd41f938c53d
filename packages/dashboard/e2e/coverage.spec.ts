import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { encodeMap, packMap } from "@vera/impact"
import { expect, expectAccessible, test } from "./fixtures.ts"

const commit = "0".repeat(40)
const file = (path: string, ...names: Array<string>) => ({
  path,
  functions: names.map((name, at) => ({ name, line: at + 1 }))
})
const footprint = {
  test: "playwright:e2e/cart.spec.ts › sums the cart",
  suite: "playwright.config.ts",
  project: "",
  revision: "",
  status: "passed",
  durationMs: 1,
  recordedAtMs: 1,
  tree: { commit, dirty: {} },
  channels: { browser: new Map([["src/cart/total.ts", ["sum"]]]), pages: new Map([["/cart", []]]) }
} as const

test("the coverage map drills down to the function that no test ran, and follows a new journey", async ({
  page,
  project
}) => {
  const { api, projectId, path } = project
  await page.goto(`${path}/coverage`)
  await expect(page.getByText("No source files yet")).toBeVisible()

  await api.maps.merge({ projectId, content: new Blob([encodeMap(packMap([footprint]))]) })
  const files = [file("src/cart/total.ts", "sum", "refund"), file("src/admin.ts", "ban"), file("main.ts", "start")]
  await api.coverage.putInventory({ projectId, commit, inventory: { version: 1, files, rules: [] } })
  await page.reload()
  await page.locator(".treemap").getByText("src/").click()
  await expect(page.getByRole("table", { name: "Source files" }).getByRole("link")).toHaveText([
    /admin.ts/,
    /cart\/total.ts/
  ])
  await expectAccessible(page)

  await page.getByRole("link", { name: /total.ts/ }).click()
  await expect(page).toHaveURL(/cell=/)
  await page.reload()
  const dialog = page.getByRole("dialog")
  await expect(dialog.getByRole("row", { name: /refund/ })).toContainText("No test")
  await expect(dialog.getByRole("link", { name: /sums the cart/ })).toBeVisible()
  await page.keyboard.press("Escape")

  await page.getByRole("link", { name: /^Journeys/ }).click()
  await page.getByRole("button", { name: "New journey" }).click()
  await dialog.getByLabel("Name").fill("Buy a mug")
  await dialog.getByLabel("Pages").fill("/cart\n/checkout")
  await dialog.getByRole("button", { name: "Save journey" }).click()
  await expect(page.getByRole("row", { name: /Buy a mug/ })).toContainText("Partial")
  await page.getByRole("link", { name: /^Pages/ }).click()
  await expect(page.getByRole("table", { name: "Pages" }).getByRole("link")).toHaveText([/\/checkout/, /\/cart/])
})

test("a model drafts a test, and nothing is saved when it is rejected", async ({ page, project, app: _ }) => {
  const { api, projectId, path } = project
  const steps = [
    { action: "goto", url: "/" },
    { action: "expect", target: { label: "Search" }, visible: true }
  ]
  const draft = { explanation: "It opens the catalogue.", name: "The shop can be searched", failsAt: -1, symptom: "" }
  const text = JSON.stringify({ ...draft, steps: steps.map((it) => JSON.stringify(it)) })
  const model = createServer((_, response) =>
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ type: "message", content: [{ type: "text", text }], stop_reason: "end_turn" }))
  )
  await once(model.listen(0, "127.0.0.1").unref(), "listening")
  const baseUrl = `http://127.0.0.1:${(model.address() as AddressInfo).port}`
  await api.ai.set({ provider: "anthropic", model: "a-model", key: "a-key-for-tests", baseUrl })

  await page.goto(`${path}/coverage`)
  await page.getByRole("button", { name: "Draft a test" }).click()
  await page.getByLabel("What it should check").fill("Search")
  await page.getByLabel("Pages to show the model").fill("/")
  await page.getByRole("button", { name: "Draft", exact: true }).click()
  const proposal = page.getByRole("article", { name: draft.name })
  await expect(proposal).toContainText("Written by a model")
  await proposal.getByRole("button", { name: "Reject" }).click()
  await expect(proposal.getByRole("heading")).toContainText("Rejected")
  expect((await api.tests.list({ projectId })).items).toEqual([])
  model.close()
})
