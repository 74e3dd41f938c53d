import { pathToFileURL } from "node:url"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { freePort } from "../postgres.ts"
import { startTestServer, useServer } from "../testServer.ts"
import { home, newProject, serve, untilEnded } from "./project.ts"

const shows = (text) => ({ action: "expect", target: { css: "h1" }, text, timeoutMs: 10_000 })

describe("the server's workers", () => {
  const server = useServer("embedded", { workers: 2, allowPrivate: "127.0.0.1" })

  it("log in once for a whole suite, and keep evidence that holds no secret", async () => {
    let logins = 0
    const app = await serve((request, response) => {
      if (request.url === "/login") return '<form action="/in" method="post"><input name="p" type="password"></form>'
      if (request.url !== "/in")
        return `<h1>${request.headers.cookie?.includes("sid=s3ss10n-t0k3n") ? "Hello" : "Who?"}</h1>`
      logins++
      response.writeHead(303, { location: "/", "set-cookie": "sid=s3ss10n-t0k3n-value; HttpOnly" }).end()
    })
    const { api, projectId, environmentId, save, start, ended, token } = await newProject(server, {
      runTarget: "server",
      baseUrl: app.url,
      role: "member"
    })
    const field = { css: "input" }
    const steps = [
      { action: "goto", url: "/login" },
      { action: "fill", target: field, value: "{{secret.PASSWORD}}" },
      { action: "press", target: field, key: "Enter" },
      shows("Hello")
    ]
    await api.secrets.put({ environmentId, name: "PASSWORD", value: "open-sesame-42" })
    await api.roles.put({ environmentId, name: "member", login: { name: "Log in", steps } })
    const greeted = { steps: [...home, shows("Hello")] }
    const testIds = await Promise.all(["a", "b", "c"].map((name) => save(name, greeted)))
    const { id: suiteRunId } = await api.suiteRuns.start({ projectId, testIds })
    expect(await untilEnded(() => api.suiteRuns.wait({ suiteRunId }))).toMatchObject({ reason: "3 passed." })

    const run = await ended(await start(greeted))
    expect([run.status, logins]).toEqual(["passed", 1])
    const { artifacts } = run.result.attempts[0]
    expect(artifacts.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["video", "trace", "screenshot"]))
    for (const { path } of artifacts)
      expect((await fetch(path, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200)
    if (process.getuid?.() === 0) expect(server.logs.filter((it) => it.includes("without its sandbox"))).toHaveLength(1)
    expect(JSON.stringify([run, server.logs])).not.toMatch(/open-sesame|s3ss10n/)
  })

  it("let a test read none of the server's files or variables", async () => {
    vi.stubEnv("SERVER_ONLY_TOKEN", "the-servers-own-value")
    onTestFinished(() => vi.unstubAllEnvs())
    const app = await serve(() => '<input type="file">')
    const { start, ended } = await newProject(server, { runTarget: "server", baseUrl: app.url })
    const thisFile = pathToFileURL(import.meta.filename).href
    const attempts = [
      [{ action: "goto", url: thisFile }],
      [{ action: "goto", url: `view-source:${thisFile}` }],
      [
        { action: "set", variables: { to: thisFile } },
        { action: "openTab", url: "{{to}}" }
      ],
      [{ action: "http", url: thisFile }],
      [...home, { action: "upload", target: { css: "input" }, files: [import.meta.filename] }],
      [{ action: "http", url: "/", method: "POST", multipart: { f: { file: "package.json" } } }],
      [{ action: "http", url: "/{{secret.SERVER_ONLY_TOKEN}}" }],
      [{ action: "http", url: "/{{SERVER_ONLY_TOKEN}}" }]
    ]
    for (const steps of attempts) {
      const run = await ended(await start({ steps }, { evidence: "never" }))
      expect(run.status, JSON.stringify(steps)).toMatch(/^(error|failed)$/)
    }
    expect(app.requests.join()).not.toContain("the-servers-own-value")
  })
})

it("guards private addresses from the moment that the server has a second workspace", async () => {
  const allowedPort = await freePort()
  const server = await startTestServer("embedded", { workers: 2, allowPrivate: `127.0.0.1:${allowedPort}` })
  onTestFinished(() => server.close())
  const inner = await serve(() => "<h1>Inner</h1>")
  const app = await serve((request, response) => {
    if (request.url === "/away") return void response.writeHead(302, { location: inner.url }).end()
    const reach = `Promise.allSettled([fetch("${inner.url}/fetch", { mode: "no-cors" }),
      new Promise((done) => { new WebSocket("ws://127.0.0.1:${inner.port}/socket").onclose = done })])
      .then(() => { document.querySelector("h1").textContent = "Tried" })`
    return `<h1></h1><img src="${inner.url}/image"><iframe src="http://localhost:${inner.port}/frame"></iframe><script>${reach}</script>`
  }, allowedPort)
  const { start, ended } = await newProject(server, { runTarget: "server", baseUrl: app.url })
  const run = async (steps, options) => ended(await start({ steps }, { evidence: "never", ...options }))

  expect((await run([{ action: "http", url: "/away" }])).status).toBe("passed")
  inner.requests.length = 0

  await server.workspace()
  expect((await run([...home, shows("Tried")])).status).toBe("passed")
  const refused = [
    await run(home, { baseUrl: inner.url }),
    await run([{ action: "goto", url: inner.url }]),
    await run([{ action: "goto", url: "/away" }]),
    await run([{ action: "http", url: "/away", expect: { status: { gte: 100 } } }]),
    await run([...home, { action: "http", url: `http://localhost:${inner.port}` }])
  ]
  expect(refused.map(({ result }) => result.code ?? result)).toEqual(Array(5).fill("address_refused"))
  expect(refused[0].message).toContain("VERA_ALLOW_PRIVATE")
  expect(inner.requests).toEqual([])
})
