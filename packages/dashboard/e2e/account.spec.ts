import { createApiClient } from "@vera/sdk/api"
import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"
import { Person } from "./lab/Person.ts"

test("a new workspace leads to a project, a token and the first run", async ({ page, team, me }) => {
  await page.goto(team.path)
  await page.getByRole("button", { name: "Create project" }).click()
  await expect(page.getByLabel("Name", { exact: true })).toHaveAccessibleDescription(/not blank/)
  await page.getByLabel("Name", { exact: true }).fill("Storefront")
  await page.keyboard.press("Enter")
  await page.getByRole("button", { name: "Create a token" }).click()
  const command = await page.getByText("npx vera-agent init").innerText()
  const [, url = "", token, projectId = ""] = /--url (\S+) --token (\S+) --project (\S+)$/.exec(command) ?? []
  await expectAccessible(page)

  const cli = createApiClient({ url, token })
  expect(await cli.tokens.whoami()).toMatchObject({ name: me.email })
  const result = { kind: "playwright", status: "failed", durationMs: 5, variants: [], attempts: [] } as const
  await cli.suiteRuns.upload({ projectId, results: [{ testKey: "a", file: "a.spec.ts", name: "Pays", result }] })
  await expect(page.getByRole("link", { name: "Red 1 of 1 test on main" })).toBeVisible()
})

test("a link survives signing in, also when a session ends", async ({ page, context, project, me }) => {
  const signIn = async (password: string) => {
    await page.getByLabel("Email").fill(me.email)
    await page.getByLabel("Password").fill(password)
    await page.keyboard.press("Enter")
  }
  await context.clearCookies()
  await page.goto(`${project.path}/tests?view=health&q=50%25`)
  await signIn("not the password")
  await expect(page.getByRole("alert")).toContainText(/password/i)
  await expectAccessible(page)
  await signIn(me.password)
  await expect(page.getByRole("searchbox")).toHaveValue("50%")
  expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Lax" }])

  await context.clearCookies()
  // No link is clicked, since the page may already have found that the session is gone.
  await page.evaluate((path) => history.pushState(null, "", path), `${project.path}/runs`)
  await signIn(me.password)
  await expect(page.getByRole("heading", { name: "Runs" })).toBeVisible()
  await page.getByRole("button", { name: /^Account/ }).click()
  await page.getByRole("menuitem", { name: "Sign out" }).click()
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible()
})

test("an invitation makes an account, whose password a link resets once", async ({ page, context, project, admin }) => {
  const { email } = new Person(lab.url, "Noor")
  await context.clearCookies()
  await page.goto((await project.api.invitations.create({ email, role: "viewer" })).url)
  await page.getByLabel("Your name").fill("Noor")
  await page.getByLabel("Password").fill("short")
  await page.getByRole("button", { name: "Join" }).click()
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription("Must have at least 10 characters")
  await expectAccessible(page)
  await page.getByLabel("Password").fill("a password for tests")
  await page.getByRole("button", { name: "Join" }).click()
  await expect(page.getByRole("heading", { name: "Shop" })).toBeVisible()

  const userId = (await project.api.members.list()).items.find((it) => it.email === email)?.userId ?? ""
  const { url } = await admin.api().admin.resetPassword({ userId })
  const reset = async () => {
    await page.goto(url)
    await page.getByLabel("Password").fill("another password for tests")
    await page.keyboard.press("Enter")
  }
  await context.clearCookies()
  await reset()
  await expect(page.getByRole("button", { name: "Account: Noor" })).toBeVisible()
  await reset()
  await expect(page.getByRole("alert")).toContainText("The link was used")
})
