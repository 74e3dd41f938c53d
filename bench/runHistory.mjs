// What do lists and history cost with 1,000,000 runs stored, against 10,000?
import { parseArgs } from "node:util"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { fillHistory } from "./lib/fillHistory.mjs"
import { median } from "./lib/statistics.mjs"
import { spawnServer } from "./queue/lab.mjs"

const { values } = parseArgs({ options: { runs: { type: "string", default: "1000000" } } })
const sizes = [10_000, Number(values.runs)]
const tests = 200

const postgres = await startPostgres()
try {
  const servers = []
  for (const size of sizes) {
    const databaseUrl = await postgres.createDatabase()
    const server = await spawnServer(databaseUrl, { VERA_WORKERS: "0" })
    await postgres.query(fillHistory(server, size, tests), databaseUrl)
    const [old] = (await postgres.query("select * from runs order by id offset 1000 limit 1", databaseUrl)).rows
    const cursor = Buffer.from(JSON.stringify([old.id, old.id])).toString("base64url")
    servers.push({ ...server, old, cursor })
  }
  await postgres.query("checkpoint")

  const list =
    (filters) =>
    ({ api, projectId, ...server }, limit) =>
      api.runs.list({ projectId, limit, ...filters(server) })
  const health =
    (only) =>
    ({ api, projectId }, limit) =>
      api.history.health({ projectId, only, limit })
  const calls = {
    "first page": list(() => ({})),
    "a page near the end": list(({ cursor }) => ({ cursor })),
    "failed runs": list(() => ({ status: "failed" })),
    "a status seen only long ago": list(() => ({ status: "error" })),
    "a status never seen": list(() => ({ status: "skipped" })),
    "one test": list(() => ({ testKey: "steps:7" })),
    "one test, near the end": list(({ cursor }) => ({ testKey: "steps:7", cursor })),
    "one test's failures": list(() => ({ testKey: "steps:7", status: "failed" })),
    "an old commit": list(({ old }) => ({ commit: old.commit })),
    "an old branch": list(({ old }) => ({ branch: old.branch })),
    "failures on main": list(() => ({ branch: "main", status: "failed" })),
    "one environment": list(() => ({ environment: "live" })),
    uploads: list(() => ({ source: "upload" })),
    "suite runs": ({ api, projectId }, limit) => api.suiteRuns.list({ projectId, limit }),
    "an old suite run's runs": ({ api, old }, limit) => api.suiteRuns.runs({ suiteRunId: old.suite_run_id, limit }),
    "every test's health": health(undefined),
    "flaky tests": health("flaky"),
    "failing tests": health("failing"),
    "a year's trends": ({ api, projectId }) => api.history.trends({ projectId, days: 365 })
  }
  const table = {}
  for (const [name, call] of Object.entries(calls)) {
    // Both are asked for as many rows as the smaller has, so that they do the same job.
    const rows = (await call(servers[0], 50)).items.length
    const times = servers.map(() => [])
    for (let round = 0; round < 31; round++)
      for (const [index, server] of servers.entries()) {
        const startedAt = performance.now()
        await call(server, rows || 50)
        times[index].push(performance.now() - startedAt)
      }
    const [few, many] = times.map(median)
    const rounded = (value) => Number(value.toFixed(2))
    table[name] = {
      rows,
      [`${sizes[0]}, ms`]: rounded(few),
      [`${sizes[1]}, ms`]: rounded(many),
      ratio: rounded(many / few)
    }
  }
  console.table(table)
  for (const server of servers) await server.kill()
} catch (error) {
  console.error(error)
  process.exitCode = 2
}
await postgres.close()
process.exit()
