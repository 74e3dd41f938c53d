import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import type { Page } from "@playwright/test"
import { createApiClient } from "@vera/sdk/api"
import { expect, expectAccessible, test } from "./fixtures.ts"
import { lab } from "./lab/lab.ts"
import { Person } from "./lab/Person.ts"

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click()
const open = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Settings" }).getByRole("link", { name }).click()
const shownOnce = async (page: Page) => {
  const text = await page.getByRole("dialog").locator(".copyable code").first().innerText()
  await press(page, "Done")
  await expect(page.getByText(text)).toHaveCount(0)
  return text
}

test("an admin invites somebody, changes their role and removes them, and the audit log says so", async ({
  page,
  team,
  me
}) => {
  const sam = new Person(lab.url, "Sam Stone")
  await page.goto(`${team.path}/settings`)
  await press(page, "Invite")
  await page.getByLabel("Email").fill("no address")
  await press(page, "Create link")
  await expect(page.getByText("Must be an email address")).toBeVisible()
  await page.getByLabel("Email").fill(sam.email)
  await press(page, "Create link")
  const link = new URL(await shownOnce(page)).hash.slice(1)
  await sam.api().account.acceptInvitation({ link, name: sam.name, password: sam.password })

  await page.reload()
  await page.getByRole("button", { name: /role of Sam Stone/ }).click()
  await page.getByRole("menuitem", { name: "Viewer" }).click()
  await expect(page.getByRole("row", { name: /Sam Stone/ })).toContainText("Viewer")
  await expectAccessible(page)
  await press(page, "Remove Sam Stone")
  await press(page, "Remove")
  await expect(page.getByRole("row", { name: /Sam Stone/ })).toHaveCount(0)

  await open(page, "Audit log")
  await page.getByLabel("Action").selectOption("members.remove")
  await expect(page.getByRole("row").filter({ hasText: me.email })).toHaveText([/members.remove/])
})

test("tokens are shown once, work, and stop working when revoked", async ({ page, team }) => {
  await page.goto(`${team.path}/settings/tokens`)
  await press(page, "New workspace token")
  await page.getByLabel("Name").fill("Nightly")
  await press(page, "Create")
  const { whoami } = createApiClient({ url: lab.url, token: await shownOnce(page) }).tokens
  expect(await whoami()).toMatchObject({ name: "Nightly", role: "member" })
  await press(page, "Revoke Nightly")
  await press(page, "Revoke")
  await expect(page.getByRole("row", { name: /Nightly/ })).toContainText("Revoked")
  await expect(whoami()).rejects.toMatchObject({ code: "token_rejected" })

  await open(page, "Agents")
  await press(page, "New agent")
  await page.getByLabel("Name").fill("Build box")
  await press(page, "Create")
  await expect(page.getByText(/vera-agent login/)).toBeVisible()
  await expectAccessible(page)
  await createApiClient({ url: lab.url, token: await shownOnce(page) }).tokens.whoami()
  await page.reload()
  await expect(page.getByRole("row", { name: /Build box/ })).toContainText("just now")
})

test("an environment takes variables, a secret and a role, and a viewer can change nothing", async ({
  page,
  team,
  project
}) => {
  const dialog = page.getByRole("dialog")
  await page.goto(`${project.path}/settings/environments`)
  await press(page, "New environment")
  await page.getByLabel("Name").fill("staging")
  await page.getByLabel("Base URL").fill(lab.shopUrl)
  await press(page, "Create")
  await page.getByLabel("Variables").fill("coupon=A=B\n")
  await page.getByLabel("Other settings").fill('{ "testIdAttribute": "data-qa" }')
  await press(page, "Save")
  await expect(page.getByText("Environment saved")).toBeVisible()

  await press(page, "New secret")
  await dialog.getByLabel("Name").fill("PASSWORD")
  await dialog.getByLabel("Value").fill("espresso-please")
  await press(page, "Save secret")
  await expect(dialog).toHaveCount(0)
  await press(page, "New role")
  await dialog.getByLabel("Name").fill("member")
  await dialog.getByLabel("Steps that log in").fill("- action: goto\n  url: /login")
  await press(page, "Save role")
  await expect(page.getByRole("row", { name: /member/ })).toContainText("Logs in again")
  expect(await page.content()).not.toContain("espresso-please")
  expect((await project.api.environments.list({ projectId: project.projectId })).items).toMatchObject([
    { settings: { variables: { coupon: "A=B" }, testIdAttribute: "data-qa" }, secrets: ["PASSWORD"], roles: ["member"] }
  ])
  await expectAccessible(page)

  await team.become("viewer")
  await page.reload()
  await expect(page.getByRole("row", { name: /PASSWORD/ })).toBeVisible()
  await expect(page.locator("main .page").locator("button, input")).toHaveCount(0)
  await expect(page.getByRole("link", { name: /Audit log|Notifications/ })).toHaveCount(0)
  for (const name of ["Members", "Agents", "AI key", "Scenario limits"]) {
    await open(page, name)
    await expect(page.getByRole("heading", { name, level: 1 })).toBeVisible()
    await expect(page.locator("[aria-busy]")).toHaveCount(0)
    await expect(page.locator("main .page").locator("button, input")).toHaveCount(0)
  }
})

test("a webhook gets a test message and the digest's rule, and Slack and email channels are saved", async ({
  page,
  team
}) => {
  const receiver = createServer((_, response) => response.end()).listen(0, "127.0.0.1")
  await once(receiver, "listening")
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`
  await page.goto(`${team.path}/settings/notifications`)
  await press(page, "New channel")
  await page.getByLabel("Name").fill("Ops")
  await page.getByLabel("Kind").selectOption("webhook")
  await page.getByLabel("URL").fill(url)
  await press(page, "Save channel")
  expect(await shownOnce(page)).toMatch(/^whsec_/)
  await press(page, "Test Ops")
  await expect(page.getByText("Ops took the message")).toBeVisible()

  await press(page, "New rule")
  await page.getByLabel("Time of day").fill("07:30")
  await press(page, "Save rule")
  await expect(page.getByRole("row", { name: /The daily digest/ })).toContainText("At 07:30")
  await expectAccessible(page)
  await page.getByRole("link", { name: "Today's digest" }).click()
  await expect(page.getByText("Nothing awaits review")).toBeVisible()
  await page.getByRole("link", { name: "Delivery log" }).click()
  await expect(page.getByRole("table", { name: "Delivery log" })).toContainText("Delivered")

  await page.getByRole("link", { name: "Channels and rules" }).click()
  const channels = {
    Slack: { URL: `${url}/services/not-to-be-shown` },
    Email: { To: "qa@example.com", From: "vera@example.com", "SMTP host": "127.0.0.1", Port: new URL(url).port }
  }
  for (const [kind, fields] of Object.entries(channels)) {
    await press(page, "New channel")
    await page.getByLabel("Kind").selectOption(kind)
    for (const [label, value] of Object.entries({ Name: `By ${kind}`, ...fields }))
      await page.getByLabel(label, { exact: true }).fill(value)
    await press(page, "Save channel")
    await expect(
      page
        .getByRole("row", { name: `By ${kind}` })
        .getByRole("cell")
        .nth(1)
    ).toHaveText(kind)
  }
  expect(await page.content()).not.toContain("not-to-be-shown")
  receiver.close()
})

test("the AI key, scenario limits and a project's name are saved, and a project is deleted by its name", async ({
  page,
  project
}) => {
  const { api, path } = project
  await page.goto(`${path}/settings/ai`)
  await press(page, "Add a key")
  await page.getByLabel("Model").fill("a-model")
  await page.getByLabel("Key", { exact: true }).fill("a-key-for-tests")
  await page.getByLabel("Base URL").fill(lab.shopUrl)
  await press(page, "Save key")
  await expect(page.getByRole("button", { name: "Test the key" })).toBeVisible()
  expect((await api.ai.get()).settings).toMatchObject({ provider: "anthropic", model: "a-model" })

  await open(page, "Scenario limits")
  await page.getByLabel("Most in an hour").fill("12")
  await press(page, "Save")
  await expect(page.getByText("Limits saved")).toBeVisible()
  expect(await api.scenarios.limits()).toEqual({ isEnabled: true, perHour: 12 })

  await open(page, "General")
  await page.getByLabel("Name", { exact: true }).fill("Roastery")
  await press(page, "Save")
  await expect(page.getByText("Project saved")).toBeVisible()
  await press(page, "Delete project")
  await page.getByLabel("Type the project's name").fill("Shop")
  await press(page, "Delete project")
  await expect(page.getByText("Must be Roastery")).toBeVisible()
  await page.getByLabel("Type the project's name").fill("Roastery")
  await press(page, "Delete project")
  await expect(page.getByRole("heading", { name: "Create a project" })).toBeVisible()
})

test("somebody changes their own password", async ({ page, context, team, admin }) => {
  const kim = await new Person(lab.url, "Kim Kettle").join(admin, team.workspaceId, "viewer")
  await context.addCookies(kim.cookies)
  await page.goto(`${team.path}/settings/account`)
  await page.getByLabel("Current password").fill(kim.password)
  await page.getByLabel("New password").fill("another password for tests")
  await press(page, "Change password")
  await expect(page.getByText("Password changed")).toBeVisible()
  await expect(page.getByLabel("New password")).toBeEmpty()
  await kim.api().account.signIn({ email: kim.email, password: "another password for tests" })
})
