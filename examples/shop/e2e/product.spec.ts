import { expect, test } from "./fixtures"

test("a product suggests its nearest neighbours", async ({ page }) => {
  await page.goto("/products/house-blend")
  await expect(page.getByTestId("price")).toHaveText("$12.00")
  await expect(page.getByTestId("product-card")).toHaveText([/Night Owl Decaf/, /Ethiopia Guji/])
})

test("low stock is called out", async ({ page }) => {
  await page.goto("/products/night-owl-decaf")
  await expect(page.getByTestId("stock")).toHaveText("Only 3 left")
})

test("a sold-out product cannot be added", async ({ page }) => {
  await page.goto("/products/pour-over-kettle")
  await expect(page.getByTestId("stock")).toHaveText("Sold out")
  await expect(page.getByRole("button", { name: "Add to cart" })).toBeDisabled()
})
