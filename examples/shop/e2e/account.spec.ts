import { expect, test } from "./fixtures"

test("a new name is kept", async ({ page, shopper }) => {
  await page.goto("/account")
  await expect(page.getByLabel("Name")).toHaveValue(shopper.name)
  await page.getByLabel("Name").fill("Sam Barista")
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByRole("status")).toHaveText("Saved.")
  await page.reload()
  await expect(page.getByLabel("Name")).toHaveValue("Sam Barista")
})

test("the shop switches to German", async ({ page, shopper: _shopper }) => {
  await page.goto("/account")
  await page.getByLabel("Language").selectOption("Deutsch")
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByRole("heading")).toHaveText("Dein Konto")
  await page.getByRole("link", { name: "Katalog" }).click()
  await expect(page.getByRole("heading")).toHaveText("Frisch geröstet")
})
