import { expect, test } from "@playwright/test"

test.beforeEach(({ page }) => page.goto("/new"))

test("words are counted while typing", async ({ page }) => {
  // Text typed before hydration fires no React event.
  await expect(async () => {
    await page.getByLabel("Body").fill("one two three")
    await expect(page.getByTestId("word-count")).toHaveText("3 words", { timeout: 300 })
  }).toPass({ timeout: 3_000 })
})

test("a saved note opens", async ({ page }) => {
  await page.getByLabel("Title").fill("Trip to Lisbon")
  await page.getByLabel("Body").fill("Pack light")
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page).toHaveURL("/notes/trip-to-lisbon")
  await expect(page.getByTestId("length")).toHaveText("2 words")
})

test("a note needs a title", async ({ page }) => {
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByTestId("problem")).toHaveText("A note needs a title.")
})

test("a long title is refused", async ({ page }) => {
  await page.getByLabel("Title").fill("x".repeat(41))
  await page.getByRole("button", { name: "Save" }).click()
  await expect(page.getByTestId("problem")).toHaveText("Keep the title to 40 characters.")
})
