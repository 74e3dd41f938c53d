import { randomUUID } from "node:crypto"
import { test as base, expect } from "@playwright/test"
import type { Order, User } from "../shared/types"
import { PASSWORD } from "./accounts"
import { CartPage } from "./pages/CartPage"
import { CataloguePage } from "./pages/CataloguePage"
import { LoginPage } from "./pages/LoginPage"

interface Fixtures {
  login: LoginPage
  catalogue: CataloguePage
  cart: CartPage
  /** Signs the page in to a new account, for tests that change one. */
  shopper: User
  /** An order that the shopper has placed. */
  order: Order
}

export const test = base.extend<Fixtures>({
  login: ({ page }, use) => use(new LoginPage(page)),
  catalogue: ({ page }, use) => use(new CataloguePage(page)),
  cart: ({ page }, use) => use(new CartPage(page)),
  shopper: async ({ page }, use) => {
    const data = { name: "Sam Shopper", email: `${randomUUID()}@example.com`, password: PASSWORD }
    const response = await page.request.post("/api/users", { data })
    await expect(response).toBeOK()
    await use(await response.json())
  },
  order: async ({ page, shopper: _shopper }, use) => {
    const data = { items: [{ slug: "house-blend", quantity: 2 }], address: "1 Bean Street" }
    const response = await page.request.post("/api/orders", { data })
    await expect(response).toBeOK()
    await use(await response.json())
  }
})

export { expect }
