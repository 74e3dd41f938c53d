// How long until each page of the dashboard is usable with 5,000 tests and 1,000,000 runs, against an empty project?
import { hash, randomUUID } from "node:crypto"
import { parseArgs } from "node:util"
import { chromium } from "@playwright/test"
import { findChromium } from "@vera/runner"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { fillHistory } from "./lib/fillHistory.mjs"
import { fillProject } from "./lib/fillProject.mjs"
import { median } from "./lib/statistics.mjs"
import { passed, spawnServer } from "./queue/lab.mjs"

const number = (value) => ({ type: "string", default: `${value}` })
const { values } = parseArgs({ options: { runs: number(1_000_000), tests: number(5000), rounds: number(3) } })
const [runs, tests, rounds] = [values.runs, values.tests, values.rounds].map(Number)

const lists = [
  ...["", "/runs", "/suite-runs", "/tests", "/tests?view=health", "/tests/new", "/suites", "/coverage"],
  ...["/coverage?kind=pages", "/radar", "/repairs", "/issues", "/release", "/settings/environments"],
  ...["/settings/members", "/settings/audit", "/settings/notifications?tab=digest"]
]
/** An empty project has none of these, so they are set against a project with one of each. */
const details = {
  "a run": ({ runId }) => `/runs/${runId}`,
  "a suite run": ({ suiteRunId }) => `/suite-runs/${suiteRunId}`,
  "a saved test": ({ testId }) => `/tests/${testId}`,
  "its editor": ({ testId }) => `/tests/${testId}/edit`,
  "a repository's test": () => "/tests/repository?key=steps:0",
  "an issue": ({ issueId }) => `/issues/${issueId}`
}

/** Notes when the page has its heading, nothing on it is still loading, and that has been painted. */
const watch = () => {
  const isReady = () => document.querySelector("main h1") && !document.querySelector("[aria-busy], .loading-bar")
  window.usableAtMs = new Promise((resolve) => {
    const look = (wasReady) =>
      requestAnimationFrame(() => (wasReady && isReady() ? resolve(performance.now()) : look(isReady())))
    look(false)
  })
}

const postgres = await startPostgres()
const browser = await chromium.launch({
  executablePath: findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })?.path
})

const openServer = async () => {
  const databaseUrl = await postgres.createDatabase()
  const server = await spawnServer(databaseUrl, { VERA_WORKERS: "0" })
  const query = (text) => postgres.query(text, databaseUrl)
  const [id, session] = [randomUUID(), `vera_session_${randomUUID()}`]
  await query(`
    insert into users (id, email, name, password_hash, is_platform_admin) values ('${id}', 'a@example.com', 'A', '', true);
    insert into members (id, workspace_id, user_id, role) values ('${id}', '${server.workspaceId}', '${id}', 'owner');
    insert into sessions values ('${hash("sha256", session)}', '${id}', now() + interval '1 day')`)
  const page = await browser.newPage()
  await page.context().addCookies([{ name: "vera_session", value: session, url: server.url }])
  await page.addInitScript(watch)
  const time = async (path) => {
    await page.goto(server.url + path, { waitUntil: "commit" })
    const ms = await page.evaluate(() => window.usableAtMs)
    const fault = await page.evaluate(() => document.querySelector("main :is(.empty-page, [role=alert])")?.textContent)
    if (fault) throw new Error(`${path} says: ${fault}`)
    return ms
  }
  return { ...server, query, time, pathOf: (projectId = server.projectId) => `/w/${server.workspaceId}/p/${projectId}` }
}

const furnish = async (server, projectId, count) => {
  const { api } = server
  const [{ id: runId, suiteRunId, commit }] = (await api.runs.list({ projectId, limit: 1 })).items
  await fillProject({ ...server, projectId }, server.query, count, commit)
  const first = async (list) => (await list({ projectId, limit: 1 })).items[0].id
  return { runId, suiteRunId, testId: await first(api.tests.list), issueId: await first(api.issues.list) }
}

try {
  const [small, large] = await Promise.all([openServer(), openServer()])
  await large.query(fillHistory(large, runs, tests))
  const { id: projectId } = await small.api.projects.create({ name: "One of each" })
  const results = [{ testKey: "steps:0", file: "0.json", name: "Test 0", result: passed }]
  await small.api.suiteRuns.upload({ projectId, results, commit: "0".repeat(40) })
  const [one, many] = [await furnish(small, projectId, 1), await furnish(large, large.projectId, tests)]
  await postgres.query("checkpoint")

  const pages = [
    ...lists.map((path) => [path || "home", small.pathOf() + path, large.pathOf() + path]),
    ...Object.entries(details).map(([name, of]) => [
      name,
      small.pathOf(projectId) + of(one),
      large.pathOf() + of(many)
    ]),
    ...["/admin", "/admin/engagement"].map((path) => [path, path, path])
  ]
  for (const [name, ...paths] of pages) {
    const times = [[], []]
    for (let round = 0; round < rounds; round++)
      for (const [side, server] of [small, large].entries()) times[side].push(await server.time(paths[side]))
    const compare = (pick) => {
      const [empty, full] = times.map((it) => `${Math.round(pick(it))}`.padStart(4))
      return `empty ${empty} ms, full ${full} ms, ratio ${(full / empty).toFixed(2)}`
    }
    console.log(`${name.padEnd(36)} median: ${compare(median)}; first visit: ${compare((it) => it[0])}`)
  }
  for (const server of [small, large]) await server.kill()
} catch (error) {
  console.error(error)
  process.exitCode = 2
}
await browser.close()
await postgres.close()
process.exit()
