import { once } from "node:events"
import { createServer } from "node:http"
import { runToPromise } from "@vera/core"
import { HttpLeases, Leases } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { onTestFinished } from "vitest"
import { SqlLeases } from "../../src/lease/SqlLeases.ts"
import { takeBackLapsed } from "../../src/lease/takeBack.ts"

export const home = [{ action: "goto", url: "/" }]

export const resultOf = (status, more = {}) => ({
  kind: "steps",
  name: "A test",
  status,
  durationMs: 10,
  attempts: [],
  values: {},
  ...more
})

export const refusalOf = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.code ?? error
  )

/** A long poll can end before its run does. */
export const untilEnded = async (wait) => {
  const run = await wait()
  return run.finishedAt ? run : untilEnded(wait)
}

/** A workspace with one environment, and an executor that the test drives by hand. */
export const newProject = async (server, { runTarget = "agent", ...settings } = {}) => {
  const workspace = await server.workspace()
  const { api, projectId } = workspace
  const { id: environmentId } = await api.environments.create({
    projectId,
    name: "staging",
    runTarget,
    settings: { baseUrl: "http://app.test", ...settings }
  })
  const layer =
    runTarget === "agent" ? HttpLeases({ url: server.url, token: workspace.agentToken }) : SqlLeases("A worker")
  const port = await server.run(Effect.provide(Leases, layer))
  const leases = Object.fromEntries(
    Object.entries(port).map(([name, call]) => [
      name,
      (...args) => runToPromise(Effect.isEffect(call) ? call : call(...args))
    ])
  )
  const save = async (name = "A test", more = {}) =>
    (await api.tests.create({ projectId, definition: { name, steps: home, ...more } })).id
  return {
    ...workspace,
    environmentId,
    port,
    leases,
    save,
    start: async (more = {}, options = {}) =>
      (await api.runs.start({ testId: await save("A test", more), ...options })).id,
    read: (runId) => api.runs.get({ runId }),
    ended: (runId) => untilEnded(() => api.runs.wait({ runId })),
    /** Takes the next run and ends it so. */
    async execute(status, more = {}) {
      const lease = await leases.take(0)
      await leases.finish(lease, resultOf(status, more))
      return lease
    },
    /** As if the lease's time were up. */
    async lapse(runId) {
      await server.query("update runs set lease_expires_at = now() - interval '1 second' where id = $1", runId)
      await server.run(takeBackLapsed)
      // The server's own sweep may have the row.
      await server.query("select 1 from runs where id = $1 for update", runId)
    }
  }
}

/** An app on loopback for the length of a test. `requests` lists the paths that it was asked for. */
export const serve = async (handle, port = 0) => {
  const requests = []
  const app = createServer((request, response) => {
    requests.push(request.url)
    const page = handle(request, response)
    if (typeof page === "string") response.setHeader("content-type", "text/html").end(page)
  })
  await once(app.listen(port, "127.0.0.1"), "listening")
  onTestFinished(() => app.close().closeAllConnections())
  return { url: `http://127.0.0.1:${app.address().port}`, port: app.address().port, requests }
}
