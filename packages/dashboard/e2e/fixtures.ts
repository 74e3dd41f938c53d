import { readFileSync } from "node:fs"
import AxeBuilder from "@axe-core/playwright"
import { test as base, expect, type Page } from "@playwright/test"
import type { MemberRole, PromiseApiClient } from "@vera/sdk/api"
import { lab } from "./lab/lab.ts"
import { Person } from "./lab/Person.ts"
import { type App, serveApp } from "./lab/serveApp.ts"

export { expect }

export interface Team {
  readonly workspaceId: string
  /** `/w/…`, which starts the workspace's pages. */
  readonly path: string
  /** Calls as another owner than the one whom the page is signed in as. */
  readonly api: PromiseApiClient
  /** Changes the role of whom the page is signed in as. It shows from the next load. */
  readonly become: (role: MemberRole) => Promise<void>
}

export interface Project {
  readonly projectId: string
  /** `/w/…/p/…`, which starts the project's pages. */
  readonly path: string
  readonly api: PromiseApiClient
}

interface PerTest {
  /** A new workspace with no project. The page is signed in as `me`, who owns it and is in no other. */
  team: Team
  /** A new project of `team`, with nothing in it. */
  project: Project
  /** The shop, as the default environment `staging` of `project`. */
  app: App & { readonly environmentId: string }
  hasNoFaults: undefined
}

/** Hashing a password is slow, so a worker's tests share these. A test that ends a session makes its own `Person`. */
interface PerWorker {
  admin: Person
  me: Person
}

export const test = base.extend<PerTest, PerWorker>({
  baseURL: lab.url,
  admin: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => use(await new Person(lab.url, lab.admin.name, lab.admin.email).signIn()),
    { scope: "worker" }
  ],
  me: [async ({ admin }, use) => use(new Person(admin.url, "Mia Member")), { scope: "worker" }],
  async team({ admin, me, context }, use) {
    const { id: workspaceId } = await admin.api().workspaces.create({ name: "Little Roastery" })
    const api = admin.api(workspaceId)
    await me.join(admin, workspaceId, "owner")
    await context.addCookies(me.cookies)
    const become = async (role: MemberRole) => {
      const member = (await api.members.list()).items.find(({ email }) => email === me.email)
      await api.members.update({ memberId: member?.id ?? "", role })
    }
    await use({ workspaceId, path: `/w/${workspaceId}`, api, become })
    await api.workspaces.remove({ confirmName: (await api.workspaces.get()).name })
  },
  async project({ team: { api, path } }, use) {
    const { id: projectId } = await api.projects.create({ name: "Shop" })
    await use({ projectId, path: `${path}/p/${projectId}`, api })
  },
  async app({ project: { api, projectId } }, use) {
    const app = await serveApp(lab.shopUrl)
    const { id } = await api.environments.create({ projectId, name: "staging", settings: { baseUrl: app.url } })
    await use({ ...app, environmentId: id })
    app.close()
  },
  // Any test fails on an uncaught error, or on something that the content security policy had to stop.
  hasNoFaults: [
    async ({ page }, use) => {
      const faults: Array<string> = []
      page.on("pageerror", ({ message }) => faults.push(message))
      page.on("console", (it) => /Content Security Policy|Trusted/.test(it.text()) && faults.push(it.text()))
      await use(undefined)
      expect(faults).toEqual([])
    },
    { auto: true }
  ]
})

const axeSource = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8")

/** Fails on any serious or critical finding of axe, once nothing on the page is loading or fading in. */
export const expectAccessible = async (page: Page) => {
  await expect(page.locator("[aria-busy], .loading-bar")).toHaveCount(0)
  await page.evaluate(() => {
    for (const it of document.getAnimations()) if (it.effect?.getTiming().iterations === 1) it.finish()
  })
  const { violations } = await new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze()
  expect(
    violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))
  ).toEqual([])
}
