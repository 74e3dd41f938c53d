// Serves the dashboard with a working week in it: the shop's real suite, scans, repairs, issues and a release.
// With a folder as its argument it keeps the data there, and fills it only once. It runs under tsx.
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import { Person } from "../packages/dashboard/e2e/lab/Person.ts"
import { serveApp } from "../packages/dashboard/e2e/lab/serveApp.ts"
import { deploys, endOf, scan, shopTests } from "../packages/dashboard/e2e/lab/shopTests.ts"
import { setupLink } from "../packages/server/src/account/links.ts"
import { Sql, startServer } from "../packages/server/src/index.ts"
import { copyShop } from "./copyShop.mjs"

const bin = fileURLToPath(new URL("../packages/cli/bin/vera-agent.js", import.meta.url))
const temporary = (folder) => {
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}
const dataDir = process.argv[2] ?? temporary(mkdtempSync(join(tmpdir(), "vera-demo-")))
const server = await startServer({ port: 0, dataDir, allowPrivate: "127.0.0.1", logLevel: "error" })
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.close().then(() => process.exit()))
const ada = new Person(server.url, "Ada Admin", "ada@example.com")

/** Runs the shop's Playwright suite as its CI would, and leaves the shop open. */
const runRepository = async (api, projectId) => {
  const { root, port } = await copyShop()
  const { token } = await api.tokens.create({ kind: "workspace", name: "GitHub Actions" })
  const env = {
    ...process.env,
    PORT: `${port}`,
    VERA_API_URL: server.url,
    VERA_PROJECT_ID: projectId,
    VERA_TOKEN: token
  }
  const node = (...args) => spawn(process.execPath, args, { cwd: root, env, stdio: ["ignore", "pipe", "inherit"] })
  execFileSync("git", ["tag", "v1.0.0"], { cwd: temporary(root) })
  for (const command of ["test", "release-check --base v1.0.0"]) {
    console.log(`vera-agent ${command}`)
    const child = node(bin, ...command.split(" "))
    child.stdout.resume()
    await once(child, "exit")
  }
  const shop = node("--import=tsx", "server/main.ts")
  process.on("exit", () => shop.kill())
  await once(shop.stdout, "data")
  return serveApp(`http://127.0.0.1:${port}`)
}

/** A month cannot be waited for, so the daily totals before today are made up. */
const inventTrends = (workspaceId, projectId) =>
  Effect.flatMap(
    Sql,
    (sql) => sql`
      insert into run_days (workspace_id, project_id, day, passed, flaky, failed, duration_ms, saved_ms)
      select ${workspaceId}::uuid, ${projectId}::uuid, (now() at time zone 'UTC')::date - n, 180 + n * 37 % 90, n * 5 % 4,
        n * n % 7 * (1 + (n = 9)::int * 9), (180 + n * 37 % 90) * (700 + n * 13 % 200), 900000 + n * 170003 % 1400000
      from generate_series(1, 29) as n`
  )

const fill = async (link) => {
  const { name, email, password } = ada
  const account = await ada.api().account.setUp({ link, name, email, password, workspaceName: "Little Roastery" })
  const workspaceId = account.workspaces[0].id
  const api = ada.api(workspaceId)
  await new Person(server.url, "Mia Member", "mia@example.com").join(ada, workspaceId, "member")
  await new Person(server.url, "Vic Viewer", "vic@example.com").join(ada, workspaceId, "viewer")
  await api.tokens.create({ kind: "agent", name: "Office Mac" })
  await api.projects.create({ name: "Wholesale" })
  const { id: projectId } = await api.projects.create({ name: "Shop" })
  await server.run(inventTrends(workspaceId, projectId))

  const app = await runRepository(api, projectId)
  const settings = { baseUrl: app.url, variables: { coupon: "WELCOME10" } }
  const { id: environmentId } = await api.environments.create({ projectId, name: "staging", settings })
  await api.secrets.put({ environmentId, name: "SHOP_PASSWORD", value: "espresso-please" })
  await api.journeys.create({ projectId, name: "First order", pages: ["/products/:slug", "/cart", "/checkout"] })
  await api.journeys.create({ projectId, name: "Return an order", pages: ["/orders", "/orders/:id/return"] })
  await api.rules.create({ projectId, key: "refund-once", statement: "An order is refunded at most once." })
  const destination = { kind: "webhook", url: `${app.url}/hooks/vera` }
  const { id: channelId } = await api.notifications.createChannel({ name: "Team chat", destination })
  await api.notifications.createRule({ channelId, event: "digest" })
  await api.notifications.test({ channelId })

  console.log("Running step tests and scanning, before and after a deploy")
  const tests = []
  for (const definition of Object.values(shopTests)) tests.push(await api.tests.create({ projectId, definition }))
  await api.suites.create({ projectId, name: "Smoke", tags: ["smoke"] })
  const runAll = () => Promise.all(tests.map(async ({ id }) => endOf(api, await api.runs.start({ testId: id }))))
  await runAll()
  await api.radar.configure({ projectId, cron: "0 6 * * 1-5", bounds: { exclude: ["/login"] } })
  await scan(api, projectId)
  await api.radar.configure({ projectId, bounds: { exclude: ["/admin"] } })
  app.deploy({ ...deploys.renamedPrice, ...deploys.rewordedButton, ...deploys.renamedLogo })
  await scan(api, projectId)
  const failures = (await runAll()).filter(({ status }) => status === "failed")
  for (const { id: runId } of failures)
    await api.repairs.wait({ repairId: (await api.repairs.propose({ runId })).id, timeoutMs: 55_000 })

  await api.issues.create({ projectId, title: "The invoice lacks the delivery address", severity: "low" })
  const { id: issueId } = await api.issues.create({
    projectId,
    title: "The product page does not say that delivery is free",
    description: "Open any product over $40.\nExpected: a line that says Free delivery, beside the price.",
    severity: "critical"
  })
  await api.issues.link({ issueId, testId: tests[0].id })
  const steps = [
    { action: "goto", url: "/products/hand-grinder" },
    { action: "expect", target: { text: "Free delivery" }, visible: true }
  ]
  await api.testProposals.repro({ issueId, definition: { name: "A dear product has free delivery", steps } })
}

const link = await server.run(setupLink)
if (link) await fill(new URL(link).hash.slice(1))
console.log(`Open ${server.url} and sign in as ${ada.email} with "${ada.password}". Ctrl+C ends it.`)
