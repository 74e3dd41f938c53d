import { expect, expectAccessible, test } from "./fixtures.ts"

const steps = [{ action: "goto", url: "/" }] as const

test("a test is written step by step, checked, tried and then saved", async ({ page, project, app: _ }) => {
  const { api, projectId, path } = project
  await page.goto(`${path}/tests`)
  await page.getByRole("link", { name: "New test" }).click()
  await page.getByLabel("Test name").fill("The shop offers coffee")
  await page.getByLabel("Tags").fill("smoke, shop")
  await page.getByRole("button", { name: "Add expect" }).click()
  const step = page.getByRole("listitem", { name: "step 2" })
  await step.getByRole("textbox", { name: "Text" }).fill("{{nothing}}")
  await expect(step).toContainText(/variable.*nothing|nothing.*variable/i)
  await expectAccessible(page)
  await step.getByLabel("Find by").selectOption("role")
  await step.getByLabel("Role", { exact: true }).fill("link")
  await step.getByLabel("Name").fill("Cart")

  await page.reload()
  await expect(page.getByText("These steps are valid.")).toBeVisible()
  await page.getByRole("button", { name: "Run without saving" }).click()
  await expect(page.getByRole("region", { name: "Trial run" }).getByRole("status")).toHaveText("Passed")
  expect((await api.tests.list({ projectId })).items).toEqual([])

  await page.getByRole("button", { name: "Move or remove step 2" }).press("Enter")
  await page.getByRole("menu").press("Home")
  await expect(page.getByRole("menuitem", { name: "Move up" })).toBeFocused()
  await page.keyboard.press("Enter")
  await expect(page.getByRole("button", { name: "Move or remove step 1" })).toBeFocused()
  await page.getByRole("button", { name: "Save", exact: true }).click()
  await expect(page.getByRole("heading", { name: "The shop offers coffee" })).toBeVisible()
  expect((await api.tests.get({ testId: `${page.url().split("/").at(-1)}` })).definition).toEqual({
    name: "The shop offers coffee",
    tags: ["smoke", "shop"],
    steps: [{ action: "expect", target: { role: "link", name: "Cart" }, visible: true }, ...steps]
  })
})

test("an edit loses nothing, and shows as a diff that can be taken back", async ({
  page,
  project: { api, projectId, path }
}) => {
  const click = { action: "click", target: { role: "button", within: { testId: "cart" } }, count: 2 } as const
  const definition = { name: "Pays", retries: 1, steps: [...steps, { action: "try", steps: [click] }] } as const
  const { id: testId } = await api.tests.create({ projectId, definition })
  await page.goto(`${path}/tests/${testId}/edit`)
  await page.getByLabel("URL").fill("/cart")
  await page.getByRole("textbox", { name: "Count" }).fill("two")
  await page.getByRole("button", { name: "Save", exact: true }).click()
  await expect(page.getByRole("textbox", { name: "Count" })).toBeFocused()
  await page.getByRole("textbox", { name: "Count" }).fill("2")

  await page.getByRole("link", { name: "YAML" }).click()
  const source = page.getByLabel("The test, as YAML or JSON")
  const text = await source.inputValue()
  await source.fill(text.replace("url:", "address:"))
  await expect(page.getByText("steps[0].url: is missing")).toBeVisible()
  await source.fill(text)

  await api.tests.update({ testId, revision: 1, definition: { ...definition, name: "Pays twice" } })
  await page.getByRole("button", { name: "Save", exact: true }).click()
  await page.getByRole("button", { name: "Keep my edits" }).click()
  await page.getByLabel("Note").fill("Starts at the cart")
  await page.getByRole("button", { name: "Save", exact: true }).click()
  await page.getByRole("link", { name: "Versions" }).click()
  await expect(page.getByRole("insertion")).toHaveText(["+ name: Pays", "+ url: /cart"])
  await expect(page.getByRole("deletion")).toHaveText(["- name: Pays twice", "- url: /"])
  await expectAccessible(page)
  await page.getByRole("button", { name: "Version 1" }).click()
  await page.getByRole("button", { name: "Restore this version" }).click()
  await expect(page.getByRole("heading", { name: "Changes in version 4" })).toBeVisible()
  expect((await api.tests.get({ testId })).definition).toEqual(definition)
})

test("tests are found by words and tags, and only a member can delete one", async ({
  page,
  team,
  project: { api, projectId, path }
}) => {
  for (const [name, tag] of Object.entries({ "Pays by card": "smoke", "Pays by invoice": "slow", "Signs in": "smoke" }))
    await api.tests.create({ projectId, definition: { name, tags: [tag], steps } })
  await page.goto(`${path}/tests`)
  await page.getByLabel("Tag").selectOption("smoke")
  await page.getByRole("searchbox").fill("pays")
  await expect(page.getByRole("row")).toHaveText([/^Test/, /Pays by card/])
  await page.getByRole("link", { name: "Pays by card" }).click()
  await page.getByRole("button", { name: "Delete this test" }).click()
  await page.getByRole("button", { name: "Delete", exact: true }).click()
  await expect(page.getByRole("row")).toHaveText([/^Test/, /Pays by invoice/, /Signs in/])
  await expectAccessible(page)

  await team.become("viewer")
  await page.reload()
  await page.getByRole("link", { name: "Signs in" }).click()
  await expect(page.getByText("It has not run yet")).toBeVisible()
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0)
})
