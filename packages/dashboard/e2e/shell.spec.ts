import { expect, expectAccessible, test } from "./fixtures.ts"

test("a project's home opens", async ({ page, project }) => {
  await page.goto(project.path)
  await expect(page.getByRole("heading", { name: "Shop", level: 1 })).toBeVisible()
  await expectAccessible(page)
})
