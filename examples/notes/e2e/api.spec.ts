import { expect, test } from "@playwright/test"

test("the API lists notes", async ({ request }) => {
  const response = await request.get("/api/notes")
  expect(await response.json()).toContainEqual({ slug: "groceries", title: "Groceries" })
})

test("the API is hidden from search engines", async ({ request }) => {
  const response = await request.get("/api/notes")
  expect(response.headers()["x-robots-tag"]).toBe("noindex")
})
