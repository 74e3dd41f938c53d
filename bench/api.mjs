// How long do the server's calls and commands take, on a small input and on a large one?
// Usage: node bench/api.mjs [--database embedded|postgres] [--tests 5000] [--rounds 3]
import { execFile } from "node:child_process"
import { randomBytes } from "node:crypto"
import { join } from "node:path"
import { parseArgs, promisify } from "node:util"
import { encodeMap } from "@vera/impact"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { madeUpMap, range } from "./lib/madeUpMap.mjs"
import { median } from "./lib/statistics.mjs"
import { passed, scratchFolder, serverBin, spawnServer, timed } from "./queue/lab.mjs"

const text = (value) => ({ type: "string", default: `${value}` })
const { values } = parseArgs({ options: { database: text("embedded"), tests: text(5000), rounds: text(3) } })
const sizes = {
  small: { tests: 10, steps: 5, megabytes: 0.1 },
  large: { tests: Number(values.tests), steps: 500, megabytes: 100 }
}
const commit = "c".repeat(40)
const stepsOf = (count) =>
  range(count).map((at) =>
    at % 2
      ? { action: "expect", target: { testId: `row-${at}` }, text: `Row ${at}` }
      : { action: "click", target: { role: "button", name: `Open ${at}` } }
  )
const attemptOf = (count, artifacts = []) => ({
  durationMs: 900,
  artifacts,
  steps: range(count).map((at) => ({
    path: ["steps", at],
    depth: 0,
    title: `click "Open ${at}"`,
    status: "passed",
    atMs: at,
    durationMs: 1
  }))
})

const times = {}
const measure = async (name, size, action) => {
  let value
  const ms = await timed(async () => {
    value = await action()
  })
  times[name] ??= {}
  times[name][size] = [...(times[name][size] ?? []), ms]
  return value
}

const useApi = async ({ api }, size, name) => {
  const { tests, steps, megabytes } = sizes[size]
  const time = (what, action) => measure(what, size, action)
  const { id: projectId } = await api.projects.create({ name })
  await api.environments.create({ projectId, name: "ci", runTarget: "agent", settings: { baseUrl: "http://app.test" } })

  const [whole, few] = [tests, 3].map((count) => new Blob([encodeMap(madeUpMap(count, commit))]))
  await time("Push a map", () => api.maps.merge({ projectId, content: whole }))
  await time("Merge three tests into it", () => api.maps.merge({ projectId, content: few }))
  await time("Pull it", () => api.maps.download({ projectId }))

  const sent = range(tests).map((at) => ({ testKey: `steps:${at}`, file: `${at}.json` }))
  const queued = sent.map((it) => ({ ...it, definition: { name: it.file, steps: stepsOf(8) } }))
  const { id } = await time("Queue a suite run", () => api.suiteRuns.start({ projectId, tests: queued }))
  await time("Cancel it", () => api.suiteRuns.cancel({ suiteRunId: id }))
  const results = sent.map((it) => ({ ...it, name: it.file, result: passed }))
  const { id: suiteRunId } = await time("Upload its results", () =>
    api.suiteRuns.upload({ projectId, results, commit })
  )
  await time("List them all", async () => {
    let cursor
    do cursor = (await api.suiteRuns.runs({ suiteRunId, limit: 200, cursor })).nextCursor
    while (cursor)
  })
  await time("Get them as JUnit", () => api.suiteRuns.junit({ suiteRunId }))
  await time("Read a release's evidence", () => api.releases.evidence({ projectId, commit }))

  const definition = { name: "A long test", steps: stepsOf(steps) }
  const { id: testId } = await time("Save a test", () => api.tests.create({ projectId, definition }))
  await time("Queue it", () => api.runs.start({ testId }))
  const artifact = { kind: "video", name: "video.webm", contentType: "video/webm", path: "" }
  const result = { ...passed, attempts: [attemptOf(steps, [artifact])] }
  const { runIds } = await api.suiteRuns.upload({ projectId, results: [{ ...results[0], result }] })
  await time("Read a run of it", () => api.runs.get({ runId: runIds[0] }))

  const file = { runId: runIds[0], attempt: 0, name: artifact.name }
  const content = new Blob([randomBytes(Math.round(megabytes * 2 ** 20))])
  await time("Upload an artifact", () => api.runs.attach({ ...file, content }))
  await time("Download it", () => api.runs.artifact(file))
}

const postgres = values.database === "postgres" ? await startPostgres({ fsync: "on" }) : undefined
const command = (env, ...args) =>
  promisify(execFile)(process.execPath, [serverBin, ...args], { env: { ...process.env, ...env } })
const emptyLike = async ({ env }) => ({
  ...env,
  DATABASE_URL: (await postgres?.createDatabase()) ?? "",
  VERA_DATA_DIR: scratchFolder()
})

try {
  const server = await spawnServer(await postgres?.createDatabase())
  for (const size of Object.keys(sizes)) {
    for (const round of range(Number(values.rounds))) await useApi(server, size, `${size} ${round}`)
    const [file, target] = [join(scratchFolder(), "backup.gz"), await emptyLike(server)]
    await measure("vera-server backup", size, () => command(server.env, "backup", file))
    await measure("vera-server restore", size, () => command(target, "restore", file))
    await server.stop()
    await measure("Start until ready", size, () => server.restart())
  }
  await server.stop()
  const empty = await emptyLike(server)
  await measure("vera-server bootstrap, on nothing", "small", () => command(empty, "bootstrap"))
} finally {
  await postgres?.close()
}
console.log(`${"Median, in ms".padEnd(36)}   small   large`)
for (const [name, bySize] of Object.entries(times))
  console.log(
    name.padEnd(36) +
      Object.values(bySize)
        .map((it) => `${Math.round(median(it))}`.padStart(8))
        .join("")
  )
