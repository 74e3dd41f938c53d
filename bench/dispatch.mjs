// How soon does an idle agent start a run, and how fast does the queue hand out work next to bare pg-boss?
import { setTimeout as sleep } from "node:timers/promises"
import { parseArgs } from "node:util"
import { runToPromise } from "@vera/core"
import { createApiClient } from "@vera/sdk/api"
import { HttpLeases, runWorker } from "@vera/sdk/worker"
import { SqlLeases, startServer } from "@vera/server"
import * as Effect from "effect/Effect"
import PgBoss from "pg-boss"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { median } from "./lib/statistics.mjs"
import { passed, scratchFolder, spawnServer, timed, vaultKey } from "./queue/lab.mjs"

const { values } = parseArgs({
  options: { runs: { type: "string", default: "1000" }, rounds: { type: "string", default: "3" } }
})
const [total, rounds, executors] = [Number(values.runs), Number(values.rounds), 6]
const definition = { name: "A test", steps: [{ action: "goto", url: "/" }] }
const addEnvironment = ({ api, projectId }, runTarget) =>
  api.environments.create({ projectId, name: runTarget, runTarget, settings: { baseUrl: "http://app.test" } })

const timeToStart = async (name, databaseUrl) => {
  const server = await spawnServer(databaseUrl, { VERA_WORKERS: "0" })
  const { api, projectId, url, agentToken } = server
  await addEnvironment(server, "agent")
  const { id: testId } = await api.tests.create({ projectId, definition })
  let begin
  const perform = () => Effect.as(Effect.sync(begin), passed)
  const stop = new AbortController()
  const agent = runToPromise(
    Effect.provide(runWorker({ perform }), HttpLeases({ url, token: agentToken })),
    stop.signal
  )
  const [health, starts] = [[], []]
  for (let n = 0; n < 50; n++) {
    await sleep(60)
    health.push(await timed(async () => (await fetch(`${url}/healthz`)).text()))
    const begun = new Promise((resolve) => {
      begin = resolve
    })
    let request
    starts.push(
      await timed(() => {
        request = api.runs.start({ testId })
        return begun
      })
    )
    await api.runs.wait({ runId: (await request).id })
  }
  stop.abort()
  await agent.catch(() => {})
  await server.kill()
  const show = (ms) => `${ms.toFixed(1)} ms`
  console.log(
    `${name}: an idle agent starts in ${show(median(starts))} (first ${show(starts[0])}, slowest of the rest ` +
      `${show(Math.max(...starts.slice(1)))}); a health check takes ${show(median(health))}`
  )
}

/** Each contender fills its queue, untimed, and gives the function that empties it, one job at a time per executor. */
const dispatchRates = async (databaseUrl) => {
  const server = await startServer({
    databaseUrl,
    port: 0,
    workers: 0,
    dataDir: scratchFolder(),
    vaultKey,
    logLevel: "error"
  })
  const { projectId, token, agentToken } = await server.bootstrap()
  const api = createApiClient({ url: server.url, token })
  for (const runTarget of ["server", "agent"]) await addEnvironment({ api, projectId }, runTarget)
  const tests = Array.from({ length: total }, (_, n) => ({ testKey: `steps:${n}`, file: `${n}.json`, definition }))
  const together = (work) => Promise.all(Array.from({ length: executors }, work))

  const vera = (environment, leases) => async () => {
    const { id: suiteRunId } = await api.suiteRuns.start({ projectId, tests, environment })
    const loop = runWorker({ perform: () => Effect.succeed(passed), pollMs: 1, idleExits: 1 })
    return async () => {
      await together(() => server.run(Effect.provide(loop, leases)))
      if ((await api.suiteRuns.get({ suiteRunId })).counts.passed !== total) throw new Error("Some runs did not end.")
    }
  }
  const boss = await new PgBoss({ connectionString: databaseUrl, schema: "bare" }).start()
  await boss.createQueue("bare")
  const bare = async () => {
    await boss.insert(tests.map((data) => ({ name: "bare", data })))
    return () =>
      together(async () => {
        for (let [job] = await boss.fetch("bare"); job; [job] = await boss.fetch("bare"))
          await boss.complete("bare", job.id, passed)
      })
  }
  const contenders = {
    "bare pg-boss": bare,
    "workers, over SQL": vera("server", SqlLeases("A worker")),
    "agents, over HTTP": vera("agent", HttpLeases({ url: server.url, token: agentToken }))
  }
  const rates = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]))
  for (let round = 0; round < rounds; round++)
    for (const [name, fill] of Object.entries(contenders))
      rates[name].push((total / (await timed(await fill()))) * 1000)
  for (const [name, own] of Object.entries(rates))
    console.log(
      `${name}: ${Math.round(median(own))} a second (${own.map(Math.round).join(", ")}), ` +
        `${(median(own) / median(rates["bare pg-boss"])).toFixed(2)}×`
    )
  await boss.stop()
  await server.close()
}

const postgres = await startPostgres({ fsync: "on" })
try {
  await dispatchRates(await postgres.createDatabase())
  await timeToStart("Postgres", await postgres.createDatabase())
  await timeToStart("Embedded")
} finally {
  await postgres.close()
}
