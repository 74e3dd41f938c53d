import { expect, expectAccessible, test } from "./fixtures.ts"
import { deploys, endOf, shopTests } from "./lab/shopTests.ts"

test("a repair shows its old and new target, and is approved and undone by keyboard", async ({
  page,
  project,
  app
}) => {
  const { api, projectId, path } = project
  const { id: testId } = await api.tests.create({ projectId, definition: shopTests.price })
  const target = async () => (await api.tests.get({ testId })).definition.steps[1]
  expect((await endOf(api, await api.runs.start({ testId }))).status).toBe("passed")
  app.deploy(deploys.renamedPrice)
  const { id: runId } = await endOf(api, await api.runs.start({ testId, evidence: "never" }))
  await page.goto((await api.repairs.propose({ runId })).url)

  const repair = page.getByRole("article")
  await expect(repair.getByRole("row", { name: /^Test id/ })).toHaveText(/price.*unit-price/)
  await expect(repair.locator(".shot-mark")).toHaveText(["Old", "New"])
  await expect(page.getByRole("link", { name: "an AI key" })).toBeVisible()
  await expectAccessible(page)

  await page.keyboard.press("a")
  await expect(page.getByText("No repairs to review")).toBeVisible()
  expect(await target()).toMatchObject({ target: { testId: "unit-price" } })
  await page.getByRole("link", { name: "Decided" }).press("Enter")
  await expect(repair.getByRole("heading")).toContainText("Applied")
  await page.keyboard.press("u")
  await expect(repair.getByRole("heading")).toContainText("Undone")
  expect(await target()).toMatchObject({ target: { testId: "price" } })

  await page.goto(`${path}/repairs`)
  await page.getByRole("button", { name: "Turn on auto-repair" }).click()
  await page.getByRole("button", { name: "Turn on", exact: true }).click()
  await expect(page.getByText(/proved repairs are applied and not proposed/)).toBeVisible()
})
