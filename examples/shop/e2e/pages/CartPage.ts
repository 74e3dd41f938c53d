import type { Locator, Page } from "@playwright/test"

export class CartPage {
  readonly total: Locator

  constructor(private readonly page: Page) {
    this.total = page.getByTestId("total")
  }

  async openWith(slug: string) {
    await this.page.goto(`/products/${slug}`)
    await this.page.getByRole("button", { name: "Add to cart" }).click()
    await this.page.getByRole("link", { name: "Cart" }).click()
  }

  async applyCoupon(code: string) {
    await this.page.getByLabel("Coupon").fill(code)
    await this.page.getByRole("button", { name: "Apply" }).click()
  }

  async payFor(address: string) {
    await this.page.getByRole("link", { name: "Check out" }).click()
    await this.page.getByLabel("Delivery address").fill(address)
    await this.page.getByRole("button", { name: "Pay" }).click()
  }
}
