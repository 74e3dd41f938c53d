import { createApiClient } from "@vera/sdk/api"
import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"

const commit = (digit: number) => `${digit}`.repeat(40)

test("a red run shows why, with its evidence, and can be filed and run again", async ({
  page,
  context,
  project,
  app
}) => {
  const { api, projectId } = project
  const { id: testId } = await api.tests.create({
    projectId,
    definition: {
      name: "A visitor fills the cart",
      timeoutMs: 120_000,
      actionTimeoutMs: 60_000,
      steps: [
        { action: "goto", url: "/products/house-blend" },
        { action: "click", target: { role: "button", name: "Add to cart" } },
        { action: "click", target: { role: "link", name: "Cart" } },
        { action: "expect", target: { testId: "total" }, visible: true, timeoutMs: 60_000 },
        { action: "script", code: "console.error('No price list'); await fetch('/api/prices')" },
        { action: "expect", target: { testId: "total" }, text: "$1.00", timeoutMs: 300 },
        { action: "reload" }
      ]
    }
  })
  await page.goto((await api.runs.start({ testId })).url)
  await expect(page.getByRole("region", { name: "Failure" })).toContainText('Expected"$1.00"')
  await expect(page.getByRole("region", { name: "Triage" })).toContainText("no passing run to compare with")
  await expect(page.getByRole("img", { name: "The page after step 6" })).not.toHaveJSProperty("naturalWidth", 0)
  await expect(page.getByRole("img", { name: "Not run" })).toHaveCount(1)
  await expectAccessible(page)

  await page.getByRole("button", { name: /click button "Add to cart"/ }).click()
  await expect(page.getByRole("img", { name: "The page after step 2" })).toBeVisible()
  await page.keyboard.press("k")
  await expect(page).toHaveURL(/step=1/)
  await page.reload()
  await expect(page.getByRole("img", { name: "The page after step 1" })).toBeVisible()
  await page.getByRole("link", { name: "Video" }).click()
  await expect(page.getByLabel("Video of the run")).not.toHaveJSProperty("videoWidth", 0)
  await page.getByRole("link", { name: "Errors" }).click()
  await expect(page.getByRole("table")).toContainText("No price list")
  await expect(page.getByRole("table")).toContainText("GET /api/prices → 404")

  const [viewer] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Open trace" }).click()
  ])
  await viewer.getByRole("treeitem", { name: /goto/ }).click()
  await expect(viewer.frameLocator(".snapshot-visible").locator("body")).toBeAttached()
  await viewer.getByRole("tab", { name: "After" }).click()
  await expect(viewer.frameLocator(".snapshot-visible").getByRole("link", { name: "Cart" })).toBeVisible()
  await viewer.close()

  const runAddress = page.url()
  await page.getByRole("button", { name: "File an issue" }).click()
  await page.getByRole("button", { name: "File issue" }).click()
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("#1 A visitor fills the cart fails")
  expect(runAddress).toContain((await api.issues.list({ projectId })).items[0]?.runId)
  await page.goBack()

  await api.environments.update({ environmentId: app.environmentId, runTarget: "agent" })
  await page.getByRole("button", { name: "Run again" }).click()
  await expect(page.getByText("Waiting for an agent")).toBeVisible()
  await page.getByRole("button", { name: "Cancel" }).click()
  await expect(page.getByRole("main").getByRole("status")).toHaveText("Cancelled")
})

test("a run's steps show as they end", async ({ page, project: { api, projectId } }) => {
  await api.environments.create({ projectId, name: "ci", runTarget: "agent", settings: { baseUrl: lab.shopUrl } })
  const steps = [{ action: "goto", url: "/" }, { action: "reload" }] as const
  const { url } = await api.scenarios.run({ projectId, definition: { name: "Opens twice", steps } })
  const agent = createApiClient({ url: lab.url, token: (await api.tokens.create({ kind: "agent", name: "CI" })).token })
  await page.goto(url)
  await expect(page.getByRole("img", { name: "Not run" })).toHaveCount(2)
  const { lease } = await agent.leases.take({ waitMs: 10_000 })
  const step = { path: ["steps", 0], depth: 0, title: "goto /", status: "passed", atMs: 0, durationMs: 12 } as const
  await agent.leases.renew({ runId: `${lease?.runId}`, token: `${lease?.token}`, progress: { steps: [step] } })
  await expect(page.getByRole("button", { name: "Passed goto / 12 ms" })).toBeVisible()
  await expect(page.getByRole("listitem").filter({ hasText: "reload" }).getByRole("img")).toHaveAccessibleName(
    "Running"
  )
  await page.getByRole("button", { name: "More" }).click()
  await page.getByRole("menuitem", { name: "Save as a test" }).click()
  await expect(page.getByRole("link", { name: "Versions" })).toBeVisible()
})

test("the home leads from what is red to its cause, and to quarantine", async ({
  page,
  project: { api, projectId, path }
}) => {
  const symptoms = {
    pageErrors: [],
    failedRequests: [{ method: "POST", url: "http://shop.test/api/quote", outcome: "500" }]
  }
  const upload = (digit: number, statuses: Record<string, "passed" | "failed" | "flaky">) =>
    api.suiteRuns.upload({
      ...{
        projectId,
        commit: commit(digit),
        branch: "main",
        environment: "ci",
        baseUrl: "http://shop.test",
        savedMs: 90_000
      },
      results: Object.entries(statuses).map(([name, status]) => ({
        ...{ testKey: `e2e/cart.spec.ts › ${name}`, file: "e2e/cart.spec.ts", name },
        result: {
          kind: "playwright",
          status,
          durationMs: 1500,
          variants: [],
          attempts: [],
          ...(status === "failed" && { symptoms, message: "No total" })
        }
      }))
    })
  await upload(1, { "Adds tax": "passed", "Ships free": "flaky" })
  const { url } = await upload(2, { "Adds tax": "failed", "Ships free": "passed" })
  await page.goto(path)
  await expect(page.getByRole("link", { name: "Red 1 of 2 tests on main" })).toBeVisible()
  await expect(page.getByRole("table", { name: "Flaky tests" })).toContainText("Ships free")
  await expect(page.getByRole("region", { name: "Trends" })).toContainText(
    /Pass rate75%.*duration1\.5 s.*selection3 min 0 s/
  )
  await expectAccessible(page)

  await page.getByRole("table", { name: "Red tests" }).getByRole("link").click()
  await expect(page.getByRole("region", { name: "Triage" })).toContainText("App bugPOST /api/quote answers 500")
  await page.getByRole("link", { name: "e2e/cart.spec.ts" }).click()
  await expect(page.getByRole("img", { name: "1 of the last 2 runs passed" })).toBeVisible()
  await page.getByRole("button", { name: "Quarantine" }).click()
  await page.getByLabel("Reason").fill("The tax service is down")
  await page.keyboard.press("Enter")
  await expect(page.getByText(/Quarantined by .*The tax service is down/)).toBeVisible()

  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Tests" }).click()
  await page.getByRole("searchbox").fill("TAX cart")
  await expect(page.getByRole("row")).toHaveText([/^Status/, /Adds tax Quarantined/])
  await page.getByRole("link", { name: "Quarantine", exact: true }).click()
  await page
    .getByRole("row", { name: /^Adds tax/ })
    .getByRole("button", { name: "End quarantine" })
    .click()
  await expect(page.getByText("Nothing is in quarantine")).toBeVisible()

  await page.goto(url)
  await expect(page.getByRole("img", { name: "1 failed, 1 passed of 2" })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole("link", { name: "Runs", exact: true }).click()
  await page.getByLabel("Source").selectOption("upload")
  await page.getByLabel("Status").selectOption("flaky")
  await expect(page.getByRole("row")).toHaveText([/^Status/, /Ships free/])
})
