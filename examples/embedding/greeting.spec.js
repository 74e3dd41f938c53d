import { test as base, expect } from "@playwright/test"
import { createRunner } from "@vera/runner"
import { serveApp } from "./serveApp.js"

const test = base.extend({
  // Runs steps in the test's own page, so they and Playwright's calls can take turns.
  steps: async ({ page }, use, testInfo) => {
    const app = await serveApp()
    const runner = createRunner({ page, baseUrl: app.baseUrl, artifactsDir: testInfo.outputDir })
    await use(async (steps) => {
      const run = await runner.run(steps)
      expect(run.status, run.message).toBe("passed")
    })
    await runner.close()
    app.stop()
  }
})

test("remembers the name", async ({ page, steps }) => {
  await steps([
    { action: "goto", url: "/" },
    { action: "fill", target: { label: "Name" }, value: "Ada" },
    { action: "click", target: { role: "button", name: "Greet" } }
  ])
  await expect(page.getByRole("status")).toHaveText("Hello, Ada")

  await page.reload()
  await steps([{ action: "expect", target: { role: "status" }, text: "Hello, Ada" }])
})
