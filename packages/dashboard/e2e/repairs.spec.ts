import { expect, expectAccessible, test } from "./fixtures.ts"
import { deploys, endOf, shopTests } from "./lab/shopTests.ts"

test("a repair shows its old and new target, and is approved, rejected and undone by keyboard", async ({
  page,
  project,
  app
}) => {
  const { api, projectId, path } = project
  const [{ id: testId }, { id: twinId }] = [
    await api.tests.create({ projectId, definition: shopTests.price }),
    await api.tests.create({ projectId, definition: { ...shopTests.price, name: "A twin" } })
  ]
  const target = async (id = testId) => (await api.tests.get({ testId: id })).definition.steps[2]
  const runBoth = (evidence?: "never") =>
    Promise.all(
      [testId, twinId].map(async (id) =>
        endOf(api, await api.runs.start({ testId: id, evidence: id === twinId ? "never" : evidence }))
      )
    )
  expect(await runBoth()).toMatchObject([{ status: "passed" }, { status: "passed" }])
  app.deploy(deploys.renamedPrice)
  const [proposed] = await Promise.all((await runBoth("never")).map(({ id }) => api.repairs.propose({ runId: id })))
  await page.goto(`${proposed?.url}`)

  const repair = page.getByRole("article")
  // A key does nothing until the proof has passed.
  await expect(page.getByRole("list", { name: "Repairs" }).getByText("Proven")).toHaveCount(2)
  await expect(repair.getByRole("row", { name: /^Test id/ })).toHaveText(/price.*unit-price/)
  await expect(repair.locator(".shot-mark")).toHaveText(["Old", "New"])
  await expect(page.getByRole("link", { name: "an AI key" })).toBeVisible()
  await expectAccessible(page)

  await page.keyboard.press("a")
  await expect(repair.getByRole("heading")).toContainText("A twin")
  await expect(repair.getByRole("button", { name: "Reject" })).toBeEnabled()
  await page.keyboard.press("r")
  await expect(page.getByText("No repairs to review")).toBeVisible()
  expect(await target()).toMatchObject({ target: { testId: "unit-price" } })
  expect(await target(twinId)).toMatchObject({ target: { testId: "price" } })
  await page.getByRole("link", { name: "Decided" }).press("Enter")
  await expect(page.getByRole("link", { name: /^A twin/ })).toContainText("Rejected")
  await page.getByRole("link", { name: /^A product shows its price/ }).press("Enter")
  await expect(repair.getByRole("heading")).toContainText("Applied")
  await page.keyboard.press("u")
  await expect(repair.getByRole("heading")).toContainText("Undone")
  expect(await target()).toMatchObject({ target: { testId: "price" } })

  await page.goto(`${path}/repairs`)
  await page.getByRole("button", { name: "Turn on auto-repair" }).click()
  await page.getByRole("button", { name: "Turn on", exact: true }).click()
  await expect(page.getByText(/proved repairs are applied and not proposed/)).toBeVisible()
})
