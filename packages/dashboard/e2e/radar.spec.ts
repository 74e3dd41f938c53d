import { expect, expectAccessible, test } from "./fixtures.ts"
import { deploys, scan, shopTests } from "./lab/shopTests.ts"

test("the radar's changes are reviewed by keyboard alone, one at a time and in bulk", async ({
  page,
  team,
  project,
  app
}) => {
  const { api, projectId, path } = project
  await api.tests.create({ projectId, definition: shopTests.search })
  await page.goto(`${path}/radar`)
  await page.getByRole("button", { name: "Schedule" }).click()
  await page.getByLabel("When", { exact: true }).fill("0 6 1 1 *")
  await page.getByLabel("Never open").fill("/products/*\n/login")
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByText(/next scan/)).toBeVisible()
  await page.getByRole("button", { name: "Scan now" }).click()
  await expect(page.getByText("The first scan made a baseline of 2 pages")).toBeVisible()

  app.deploy(deploys.renamedLogo)
  await api.radar.configure({ projectId, bounds: { exclude: ["/products/*"] } })
  await scan(api, projectId)
  // The address that the server gives out, as in the digest.
  await page.goto((await api.radar.changes({ projectId })).items.find((it) => it.pattern === "/")?.url ?? "")
  const [rows, open] = [page.getByRole("list", { name: "Changes" }).getByRole("listitem"), page.getByRole("article")]
  await expect(rows).toHaveCount(3)
  await expect(open.locator(".shot-mark")).toHaveCount(2)
  await expect(open.getByRole("link", { name: /Search narrows the catalogue/ })).toBeVisible()
  await expectAccessible(page)

  await page.keyboard.press("s")
  await expect(page.getByRole("link", { name: "Suspect 1" })).toBeVisible()
  await page.keyboard.press("Shift+X")
  await expect(page.getByRole("button", { name: "Expected: 2 selected" })).toBeVisible()
  await page.keyboard.press("e")
  await expect(page.getByText("2 changes marked as expected")).toBeVisible()
  await expect(page.getByText("Nothing to review")).toBeVisible()
  expect((await api.radar.get({ projectId })).changes).toEqual({ unreviewed: 0, expected: 2, suspect: 1 })

  await page.getByRole("link", { name: "Expected", exact: true }).press("Enter")
  await expect(rows.first().getByRole("link")).toHaveAttribute("aria-current")
  await page.keyboard.press("j")
  await expect(rows.last().getByRole("link")).toHaveAttribute("aria-current")
  await page.getByRole("link", { name: "Scans" }).press("Enter")
  await expect(page.getByRole("table", { name: "Left out" })).toContainText("are excluded by the settings")

  await page.getByRole("link", { name: "Suggested tests" }).press("Enter")
  await page.getByRole("button", { name: "Save as a test" }).press("Enter")
  await expect(page.getByRole("region", { name: "A smoke test for /login" })).toContainText("It is saved as a test")

  await team.become("viewer")
  await page.goto(`${path}/radar?tab=suspect`)
  await expect(open).toBeVisible()
  await expect(page.getByRole("main").locator("button, input")).toHaveCount(0)
})
