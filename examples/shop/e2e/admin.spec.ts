import { admin } from "./accounts"
import { expect, test } from "./fixtures"

test("a member is kept out of the admin page", { tag: "@rule:admin-only" }, async ({ page }) => {
  await page.goto("/admin")
  await expect(page.getByRole("alert")).toHaveText("Only admins can see this page.")
  await expect(page.getByRole("link", { name: "Admin" })).toBeHidden()
})

test.describe("as an admin", () => {
  test.use({ storageState: admin.state })

  test("sales and low stock are shown", { tag: "@rule:admin-only" }, async ({ page }) => {
    await page.goto("/admin")
    await expect(page.getByTestId("revenue")).toHaveText(/^\$\d+\.\d\d$/)
    await expect(page.getByTestId("restock").getByRole("listitem")).toHaveText(["Night Owl Decaf", "Pour-over Kettle"])
  })
})
