import { expect, test } from "./fixtures"

test("checkout needs an address", async ({ page, cart }) => {
  await cart.openWith("stoneware-mug")
  await cart.payFor("")
  await expect(page.getByRole("alert")).toHaveText("Please check what you entered.")
})

// These share the member's order history, which no other test changes.
test.describe
  .serial("a member's purchase", () => {
    test("the member pays with a coupon", async ({ page, cart }) => {
      await cart.openWith("hand-grinder")
      await cart.applyCoupon("FIVEOFF")
      await expect(cart.total).toHaveText("$64.80")
      await cart.payFor("2 Crema Lane")
      await expect(page).toHaveURL("/orders")
      await expect(page.getByTestId("cart-count")).toHaveText("0")
    })

    test("the purchase is in the order history", async ({ page }) => {
      await page.goto("/orders")
      const latest = page.getByTestId("order").first()
      await expect(latest).toContainText("1 × Hand Grinder")
      await expect(latest.getByTestId("order-total")).toHaveText("$64.80")
      await expect(latest.getByTestId("order-date")).toHaveText(/^\d{4}-\d\d-\d\d$/)
    })
  })
