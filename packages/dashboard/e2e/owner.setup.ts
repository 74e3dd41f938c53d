import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"

// Every test inherits this one's footprint, so it goes no further than it must.
test("the link that the server prints makes its first owner", async ({ page }) => {
  await page.goto(lab.setupLink)
  await page.getByLabel("Your name").fill(lab.admin.name)
  await page.getByLabel("Email").fill(lab.admin.email)
  await page.getByLabel("Password").fill(lab.admin.password)
  await expectAccessible(page)
  await page.getByRole("button", { name: "Create account" }).click()
  await expect(page.getByRole("heading", { name: "Create a project" })).toBeVisible()
})
