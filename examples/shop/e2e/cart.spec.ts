import { expect, test } from "./fixtures"

test.beforeEach(({ cart }) => cart.openWith("house-blend"))

test("the cart adds shipping and tax", { tag: "@rule:tax-shown" }, async ({ page, cart }) => {
  await expect(page.getByTestId("shipping")).toHaveText("$5.00")
  await expect(page.getByTestId("tax")).toHaveText("$0.96")
  await expect(cart.total).toHaveText("$17.96")
})

test("a large order ships free", async ({ page }) => {
  await page.getByLabel("Quantity of House Blend").fill("5")
  await expect(page.getByTestId("shipping")).toHaveText("$0.00")
  await expect(page.getByTestId("cart-count")).toHaveText("5")
})

test("removing the last item empties the cart", async ({ page }) => {
  await page.getByRole("button", { name: "Remove" }).click()
  await expect(page.getByText("Your cart is empty.")).toBeVisible()
})

test.describe("coupons", { tag: "@rule:coupon-valid" }, () => {
  test("a coupon takes ten percent off", async ({ page, cart }) => {
    await cart.applyCoupon("welcome10")
    await expect(page.getByTestId("discount")).toHaveText("−$1.20")
    await expect(cart.total).toHaveText("$16.66")
  })

  test("an unknown coupon is refused", async ({ page, cart }) => {
    await cart.applyCoupon("FREECOFFEE")
    await expect(page.getByRole("alert")).toHaveText("We do not know that coupon.")
    await expect(cart.total).toHaveText("$17.96")
  })
})
