import { findChromium } from "@vera/runner"
import { chromium } from "playwright-core"
import { expect, it, onTestFinished } from "vitest"
import { setupLink } from "../src/index.ts"
import { newProject, resultOf } from "./queue/project.ts"
import { useServer } from "./testServer.ts"

const server = useServer("embedded", { workers: 0 })

it("opens every link that it gives out, and shows what users wrote as text", async () => {
  const browser = await chromium.launch({ executablePath: findChromium({ isHeadless: true })?.path })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  page.setDefaultTimeout(60_000)
  const sees = (name) => page.getByRole("heading", { name }).waitFor()
  const submit = async (fields) => {
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value)
    await page.getByRole("button").first().click()
  }
  const [Email, Password] = ["owner@example.com", "a long password"]
  const { api, projectId, workspaceId, save, leases } = await newProject(server)
  const suiteRun = await api.suiteRuns.start({ projectId, testIds: [await save("<b>Pays</b>")] })
  const artifacts = [{ kind: "screenshot", name: "end.png", contentType: "image/png", path: "" }]
  await leases.finish(await leases.take(0), resultOf("failed", { attempts: [{ durationMs: 1, steps: [], artifacts }] }))

  await page.goto(suiteRun.url)
  await sees("no owner yet")
  await page.goto(await server.run(setupLink))
  await submit({ Email, Name: "Owner", Password: "short" })
  await page.getByRole("alert").getByText("at least 10 characters").waitFor()
  await submit({ Password })
  await page.getByRole("button", { name: "Make a personal token" }).click()
  const token = (await page.locator("pre").innerText()).split(" ").at(-1)
  expect(await server.clientOf(token).tokens.whoami()).toMatchObject({ name: Email })

  await page.context().clearCookies()
  await page.goto(suiteRun.url)
  await submit({ Email, Password })
  await page.getByRole("link", { name: "<b>Pays</b>: failed" }).click()
  expect(await page.getByRole("link", { name: "end.png" }).getAttribute("href")).toContain("/artifacts/0/end.png")

  const admin = await server.person(workspaceId, "admin")
  await page.goto((await admin.api.invitations.create({ email: "new@example.com", role: "viewer" })).url)
  await submit({ Name: "New", Password })
  await sees("Signed in as new@example.com")

  await page.goto((await (await server.platformAdmin()).api.admin.resetPassword({ userId: admin.userId })).url)
  await submit({ Password })
  await sees(`Signed in as ${admin.email}`)
})
