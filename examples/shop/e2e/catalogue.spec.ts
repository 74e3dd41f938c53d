import { expect, test } from "./fixtures"

test("the catalogue lists every product", { tag: "@smoke" }, async ({ page, catalogue }) => {
  await catalogue.open()
  await expect(catalogue.cards).toHaveCount(6)
  await expect(catalogue.cards.first()).toContainText("$12.00")
  await expect(catalogue.cards.filter({ hasText: "Kettle" })).toHaveCSS("opacity", "0.6")
  await expect(page.getByTestId("logo")).toHaveJSProperty("naturalWidth", 32)
})

test("search narrows the catalogue", async ({ catalogue }) => {
  await catalogue.open()
  await catalogue.search("Peach")
  await expect(catalogue.cards).toHaveText([/Ethiopia Guji/])
})

test("a search with no match says so", async ({ page, catalogue }) => {
  await catalogue.open()
  await catalogue.search("teapot")
  await expect(page.getByText("Nothing matches your search.")).toBeVisible()
})
