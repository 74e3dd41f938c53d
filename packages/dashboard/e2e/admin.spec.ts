import { createApiClient } from "@vera/sdk/api"
import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"
import { Person } from "./lab/Person.ts"

test("a platform admin sees what tokens did, nothing of the dashboard, and what cannot be measured, and disables a user", async ({
  page,
  context,
  team,
  admin
}) => {
  await page.goto("/admin")
  await expect(page.getByText("Only platform admins see this")).toBeVisible()

  const { token } = await team.api.tokens.create({ kind: "workspace", name: "CI" })
  await createApiClient({ url: lab.url, token }).usage.record({ command: "check" })
  await context.addCookies(admin.cookies)
  await page.reload()
  await expect(page.getByText("Time to first green")).toBeVisible()
  await page.getByRole("link", { name: "Engagement" }).click()
  await page.getByRole("combobox", { name: "Workspace" }).selectOption(team.workspaceId)
  await expect(page.getByRole("table", { name: "Most frequent actions" }).locator("code")).toHaveText(["check"])
  const omissions = page.getByRole("region", { name: "Not measured" })
  await expect(omissions.getByRole("term")).toHaveText([/PRs/, /first green/, /triage/, /per active developer/])
  await expect(omissions.getByRole("definition")).toHaveCount(4)
  await expectAccessible(page)

  const lee = await new Person(lab.url, "Lee Leaver").join(admin, team.workspaceId, "viewer")
  await page.getByRole("link", { name: "Users" }).click()
  await page.getByRole("searchbox").fill(lee.email)
  await expect(page.getByRole("row")).toHaveText([/^Name/, /Lee Leaver/])
  await page.getByRole("button", { name: `More for ${lee.email}` }).click()
  await page.getByRole("menuitem", { name: "Disable" }).click()
  await expect(page.getByRole("row", { name: /Lee Leaver/ })).toContainText("Disabled")
  await expect(lee.api().account.get()).rejects.toMatchObject({ code: "unauthenticated" })
})
