import { expect, it, vi } from "vitest"
import { freePort } from "../../../runner/test/project.ts"
import { useServer } from "../../../server/test/testServer.ts"
import { app, calls, connected, scratch, site } from "./team.ts"

const server = useServer()

const queueing = async () => {
  const [team, { url, requests }] = [await connected(server), await app()]
  const { api, projectId } = team
  const environment = await api.environments.create({
    projectId,
    name: "ci",
    runTarget: "agent",
    settings: { baseUrl: url }
  })
  const save = (definition) => api.tests.create({ projectId, definition })
  const queue = async (definition) => api.runs.start({ testId: (await save(definition)).id })
  const isHanging = () => vi.waitUntil(() => requests.some(({ path }) => path === "/hang"), { timeout: 100_000 })
  return { ...team, environment, save, queue, isHanging }
}

it("drains the queue with a line for each run, and exits on their sum", async () => {
  const { vera, queue, api, projectId } = await queueing()
  const definition = calls("Pays\n::error::\u001b[31mforged", "/ok")
  await api.suiteRuns.start({ projectId, tests: [{ testKey: "pays", file: "pays.json", definition }] })
  await queue(calls("Refunds", "/broken"))
  const { code, stdout } = await vera("run --drain --idle-exits 0")
  expect([code, ...stdout.replace(/\d+ms/g, "Nms").split("\n")]).toEqual([
    1,
    "run: Refunds — failed (Nms)",
    "run: Pays ::error::forged — passed (Nms)",
    "Drain aggregate: 2 run(s) — 1 passed, 1 failed, 0 cancelled → exit 1",
    ""
  ])
})

it("finishes the run in hand at a timeout, and reports what is left", async () => {
  const { vera, queue } = await queueing()
  await queue({ name: "Slow", steps: [{ action: "http", url: "/hang", timeoutMs: 3500 }] })
  await queue(calls("Left", "/ok"))
  const { stdout } = await vera("run --drain --timeout 3")
  expect(stdout).toMatch(/^run: Slow — failed.*\nTimeout reached: 1 run\(s\) still queued.\nDrain aggregate: 1 run/)
})

it("exits on its suite's verdict, so a retried job runs it again", async () => {
  const { vera, api, projectId, save } = await queueing()
  const { id: testId } = await save(calls("Pays", "/broken"))
  await api.suites.create({ projectId, name: "nightly", testIds: [testId] })
  for (const _ of ["first", "retried"]) expect((await vera("run --drain --suite nightly")).code).toBe(1)
  await api.tests.update({ testId, revision: 1, definition: calls("Pays", "/ok") })
  expect(await vera("run --drain --suite nightly")).toMatchObject({ code: 0, stdout: expect.stringContaining("PASS") })
})

it.skipIf(process.platform === "win32")(
  "returns an interrupted run to the queue, which is no verdict on a suite",
  async () => {
    const { vera, api, projectId, save, isHanging } = await queueing()
    await api.suites.create({ projectId, name: "nightly", testIds: [(await save(calls("Hangs", "/hang"))).id] })
    const drain = vera("run --drain --suite nightly")
    await isHanging()
    drain.child.kill("SIGTERM")
    expect(await drain).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("0 passed, 0 failed, 1 cancelled → exit 2")
    })
    expect((await api.runs.list({ projectId })).items).toMatchObject([{ status: "queued" }])
  }
)

it("exits 2 and takes no run with a refused token, or a browser that it cannot install", async () => {
  const { vera, api, queue } = await queueing()
  const { id: runId } = await queue(calls("Waits", "/ok"))
  const mirror = await site((_, response) => response.writeHead(404).end())
  const bare = {
    VERA_BROWSER: "",
    PATH: scratch(),
    PLAYWRIGHT_BROWSERS_PATH: scratch(),
    PLAYWRIGHT_DOWNLOAD_HOST: mirror.url,
    PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST: mirror.url,
    NO_PROXY: "*",
    no_proxy: "*"
  }
  const cases = [
    [{ VERA_AGENT_TOKEN: "vera_agent_unknown" }, "token_rejected"],
    [{ VERA_BROWSER: process.execPath }, "did not start"],
    // Elsewhere, browsers are also found outside PATH.
    ...(process.platform === "linux" ? [[bare, "could not be installed"]] : [])
  ]
  for (const [env, words] of cases)
    expect(await vera("run --drain", env)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(words)
    })
  expect(mirror.requests.length > 0).toBe(process.platform === "linux")
  expect((await api.runs.get({ runId })).deliveries).toEqual([])
})

it("serves as an agent until it is stopped, and starts the environment's app", async () => {
  const { vera, repo, queue, environment, workspaceId } = await queueing()
  const port = await freePort()
  repo.write({
    "serve.cjs": `require("http").createServer((_, it) => it.writeHead(process.env.VERA_AGENT_TOKEN ? 500 : 200).end()).listen(${port}, "127.0.0.1")`
  })
  const settings = { baseUrl: `http://127.0.0.1:${port}`, start: "node serve.cjs" }
  await (await server.person(workspaceId, "admin")).api.environments.update({ environmentId: environment.id, settings })
  const agent = vera("start")
  await queue(calls("Starts", "/"))
  await agent.shows("run: Starts")
  agent.child.kill("SIGINT")
  expect((await agent).stdout).toContain("run: Starts — passed")
})

it("masks the secrets of a nested env file in what an app prints as it fails to start", async () => {
  const { vera, api, repo, queue, environment, workspaceId } = await queueing()
  repo.write({
    ".gitignore": ".env\n",
    "api/.env": "API_TOKEN=walrus-9f3a1c77\n",
    "api/serve.cjs": `throw new Error("Refused " + require("fs").readFileSync("api/.env", "utf8").slice(10))`
  })
  const settings = { baseUrl: `http://127.0.0.1:${await freePort()}`, start: "node api/serve.cjs" }
  await (await server.person(workspaceId, "admin")).api.environments.update({ environmentId: environment.id, settings })
  const { id: runId } = await queue(calls("Starts", "/"))
  const { stdout, stderr } = await vera("run --drain --idle-exits 0")
  const told = JSON.stringify([stdout, stderr, await api.runs.get({ runId })])
  expect(told).toContain("Refused")
  expect(told).not.toContain("walrus")
})

it("runs the workspace's tests with a tag after each save of a bare watch", async () => {
  const { vera, repo, save } = await queueing()
  await save(calls("Tagged", "/ok", { tags: ["quick"] }))
  await save(calls("Other", "/broken"))
  const watch = vera("watch . --tag quick --debounce 50")
  await watch.shows("Watching")
  repo.write({ "anything.txt": "saved" })
  await watch.shows("PASS")
  watch.child.kill("SIGINT")
  expect((await watch).stdout.match(/^run: \w+ — \w+/gm)).toEqual(["run: Tagged — passed"])
})
