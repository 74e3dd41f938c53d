import { expect, expectAccessible, test } from "./fixtures.ts"
import { shopTests } from "./lab/shopTests.ts"

test("an issue is filed, gets a test that reproduces it on approval, and is resolved", async ({
  page,
  project,
  app: _
}) => {
  const { api, projectId, path } = project
  const title = "The title is wrong <img src=x onerror=alert(1)>"
  await api.tests.create({ projectId, definition: shopTests.search })
  await page.goto(`${path}/issues`)
  await page.getByRole("button", { name: "File an issue" }).click()
  await page.getByLabel("Title").fill(title)
  await page.getByRole("button", { name: "File issue" }).click()
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`#1 ${title}`)
  await page.getByRole("combobox", { name: "Link a test" }).fill("narrows")
  await page.getByRole("option", { name: shopTests.search.name }).click()
  const linked = page.getByRole("table", { name: "Regression tests" })
  await expect(linked).toContainText("Never run")

  const steps = [
    { action: "goto", url: "/" },
    { action: "expect", title: "Big Roastery", timeoutMs: 100 }
  ] as const
  const issueId = page.url().split("/").at(-1) ?? ""
  await api.testProposals.repro({ issueId, definition: { name: "The shop has its name", steps } })
  await page.reload()
  await expect(page.getByRole("listitem").filter({ hasText: "Should fail here" })).toContainText("Big Roastery")
  await expectAccessible(page)
  await page.getByRole("button", { name: "Approve and run" }).click()
  await expect(linked.getByRole("row", { name: /The shop has its name/ })).toContainText("Failed")

  await page.getByRole("button", { name: "Set status" }).click()
  await page.getByRole("menuitem", { name: "Resolved" }).click()
  await expect(page.getByRole("definition").first()).toHaveText("Resolved")
  await page.getByRole("main").getByRole("link", { name: "Issues" }).click()
  await expect(page.getByText("No unresolved issues")).toBeVisible()
  await page.getByLabel("Status").selectOption("all")
  await expect(page.getByRole("row", { name: /The title is wrong/ })).toContainText("2 tests")
})

test("a release ships until a critical issue is open, and never without evidence", async ({ page, project }) => {
  const { api, projectId, path } = project
  const [commit, id] = ["a".repeat(40), "steps:.vera/tests/pay.yaml › Pays"]
  await page.goto(`${path}/release/${commit}`)
  await expect(page.getByRole("heading", { name: "Do not ship" })).toBeVisible()
  await expect(page.getByRole("region", { name: "Tests" })).toContainText("No evidence")

  const facts = {
    tests: [{ id, variants: ["steps"] }],
    outcomes: [{ test: id, variant: "steps", status: "passed", atMs: 1 }],
    impact: { base: { ref: "v1.0.0", commit: "b".repeat(40) }, changes: [], rules: [] },
    limits: {}
  } as const
  await api.releases.put({ projectId, commit, facts })
  await page.goto(`${path}/release`)
  await expect(page.getByRole("heading", { name: "Ship", exact: true })).toBeVisible()

  await api.issues.create({ projectId, title: "Orders are charged twice", severity: "critical" })
  await page.reload()
  await expect(page.getByRole("heading", { name: "Do not ship" })).toBeVisible()
  await expect(page.getByRole("link", { name: "#1 Orders are charged twice" })).toBeVisible()
  await expectAccessible(page)
})
