import type { Page } from "@playwright/test"
import { expect, expectAccessible, test } from "./fixtures.ts"

// Steps that need no browser keep these quick.
const steps = [{ action: "http", url: "/api/products" }] as const

const create = async (page: Page, noun: string, name: string, ...tests: Array<string>) => {
  await page.getByRole("button", { name: `New ${noun}` }).click()
  await page.getByLabel("Name", { exact: true }).fill(name)
  for (const it of tests) {
    await page.getByRole("combobox", { name: "Add a test" }).fill(it)
    await page.getByRole("option", { name: it }).click()
  }
}

const saveAndRun = async (page: Page, name: string, tests: Array<string>) => {
  await page.getByRole("button", { name: "Save" }).click()
  await page.getByRole("button", { name: `Run ${name}` }).click()
  await expect(page.getByRole("row")).toHaveText([/^Status/, ...tests.map((it) => new RegExp(`Passed.*${it}`))])
}

test("a suite is made, run and put on a schedule", async ({ page, project: { api, projectId, path }, app: _ }) => {
  await api.tests.create({ projectId, definition: { name: "Lists products", tags: ["smoke"], steps } })
  await api.tests.create({ projectId, definition: { name: "Prices load", steps } })
  await page.goto(`${path}/suites`)
  await create(page, "suite", "Nightly", "Prices load")
  await page.getByLabel("Tags").fill("smoke")
  await expectAccessible(page)
  await saveAndRun(page, "Nightly", ["Lists products", "Prices load"])

  await page.getByRole("link", { name: "Suites" }).click()
  await expect(page.getByRole("link", { name: /^Passed/ })).toHaveAttribute("href", /suite-runs\?subject=/)
  await page.getByRole("link", { name: /^Nightly/ }).click()
  await page.getByRole("button", { name: "Remove" }).click()
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByRole("link", { name: "Nightly Tagged smoke", exact: true })).toBeVisible()

  await page.getByRole("link", { name: "Schedules" }).click()
  await expect(page.getByText("No schedules yet")).toBeVisible()
  await page.getByRole("button", { name: "New schedule" }).click()
  await expect(page.getByLabel("Starts")).toContainText("Nightly")
  await page.getByLabel("When, as cron").fill("every day")
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByRole("dialog").locator("[role=alert], [aria-invalid=true]")).toBeVisible()
  await page.getByLabel("When, as cron").fill("30 6 29 2 *")
  await page.getByRole("button", { name: "Save" }).click()
  await page.getByRole("button", { name: "Pause" }).click()
  await expect(page.getByRole("link", { name: /Nightly \(suite\) Paused At 06:30/ })).toBeVisible()
  await expectAccessible(page)
})

test("a chain passes values on, and an actor scenario has steps of its own", async ({
  page,
  project: { api, projectId, path },
  app: _
}) => {
  await api.tests.create({
    projectId,
    definition: { name: "Reads", steps: [{ ...steps[0], store: { code: "status" } }] }
  })
  await api.tests.create({
    projectId,
    definition: { name: "Checks", steps: [{ action: "expect", variable: { code: 200 } }] }
  })
  await page.goto(`${path}/suites/chains`)
  await create(page, "chain", "Handover", "Checks", "Reads")
  await page.getByRole("button", { name: "Move or remove stage 2" }).click()
  await page.getByRole("menuitem", { name: "Move up" }).click()
  await saveAndRun(page, "Handover", ["Reads", "Checks"])

  await page.goto(`${path}/suites/actor-scenarios`)
  await create(page, "actor scenario", "Story", "Reads")
  await page.getByRole("button", { name: "Add steps" }).click()
  await page.getByLabel("Action").selectOption("http")
  await page.getByLabel("URL").fill("/api/products?after={{code}}")
  await expectAccessible(page)
  await saveAndRun(page, "Story", ["Reads", "Stage 2"])
})
