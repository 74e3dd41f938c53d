import { member, PASSWORD, signedOut } from "./accounts"
import { expect, test } from "./fixtures"

test.use({ storageState: signedOut })

test("a member signs in and out", { tag: "@smoke" }, async ({ page, login }) => {
  await login.signIn(member.email, PASSWORD)
  await page.getByRole("link", { name: "Account" }).click()
  await page.getByRole("button", { name: "Sign out" }).click()
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible()
  expect(await page.context().cookies()).toEqual([])
})

test("a wrong password is refused", async ({ page, login }) => {
  await login.signIn(member.email, "decaf-please")
  await expect(page.getByRole("alert")).toHaveText("Wrong email or password.")
  await expect(page.getByRole("alert")).toHaveCSS("color", "rgb(160, 24, 24)")
})

test("a visitor is sent to sign in", async ({ page }) => {
  await page.goto("/orders")
  await expect(page.getByRole("heading", { name: "Welcome back" })).toBeVisible()
})
