import { expect, test } from "@playwright/test"
import { signedOut } from "./accounts"

test.use({ storageState: signedOut })

test("the API keeps orders from visitors", { tag: "@rule:orders-private" }, async ({ request }) => {
  const response = await request.get("/api/orders")
  expect(response.status()).toBe(401)
  expect(await response.json()).toEqual({ code: "signIn" })
})
