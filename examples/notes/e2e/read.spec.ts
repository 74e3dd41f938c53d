import { expect, test } from "@playwright/test"

test("the list shortens long notes", async ({ page }) => {
  await page.goto("/")
  const card = page.getByRole("article").first()
  await expect(card.getByRole("paragraph")).toHaveText("Oats, lemons, rye bread, butter…")
  await expect(card).toHaveCSS("border-left-width", "4px")
})

test("search finds a note by its body", async ({ page }) => {
  await page.goto("/?q=middlemarch")
  await expect(page.getByRole("article")).toHaveText([/Reading list/])
})

test("a note opens from the list", async ({ page }) => {
  await page.goto("/")
  await page.getByRole("link", { name: "Groceries" }).click()
  await expect(page.getByTestId("length")).toHaveText("7 words")
})

test("a missing note says so", async ({ page }) => {
  await page.goto("/notes/nothing-here")
  await expect(page.getByRole("heading")).toHaveText("No such note")
})

test("a short link leads to its note", async ({ page }) => {
  await page.goto("/n/reading-list")
  await expect(page).toHaveURL("/notes/reading-list")
  await expect(page.getByRole("heading")).toHaveText("Reading list")
})

test("the about page gives the title limit", async ({ page }) => {
  await page.goto("/about")
  await expect(page.getByText("titles of up to 40 characters")).toBeVisible()
})
