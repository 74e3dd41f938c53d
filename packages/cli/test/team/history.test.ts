import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { request as forward } from "node:http"
import { join } from "node:path"
import { expect, it } from "vitest"
import { repository } from "../../../impact/test/repository.ts"
import { workspace } from "../../../runner/test/project.ts"
import { useServer } from "../../../server/test/testServer.ts"
import { statuses } from "../app.ts"
import { app, calls, connected, machine, scratch, site } from "./team.ts"

const server = useServer("embedded", { allowPrivate: "127.0.0.1" })

const withTests = (local, tests) => ({
  ".vera/config.json": { environments: { local } },
  ...Object.fromEntries(tests.map((test) => [`.vera/tests/${test.name}.json`, test]))
})

it("uploads a run and its map, which a fresh clone selects by, and judges the release on the server", async () => {
  const { url } = await app()
  const { repo, job, vera, api, projectId } = await connected(
    server,
    withTests({ baseUrl: url }, [calls("a", "/ok"), calls("b", "/ok")])
  )
  const commit = repo.git("rev-parse", "HEAD")
  const { report } = await vera("test --json")
  expect(report.exitCode).toBe(0)
  const { items } = await api.runs.list({ projectId })
  expect(items).toMatchObject(Array(2).fill({ source: "upload", commit, isDirty: false, environment: "local" }))
  expect(report.results.map((it) => it.url).sort()).toEqual(items.map((it) => it.url).sort())

  const clone = scratch()
  repo.git("clone", "-q", ".", clone)
  expect((await job.vera(clone, "check --json")).report).toMatchObject({ tests: [], footprints: { fresh: 2 } })
  expect((await api.releases.get({ projectId, commit })).exitCode).toBe(2)
  expect((await job.vera(clone, "release-check --base HEAD --json")).report).toMatchObject({ ship: true })
  expect((await api.releases.get({ projectId, commit })).ship).toBe(true)
  await api.issues.create({ projectId, title: "Totals are wrong", severity: "critical" })
  expect((await api.releases.get({ projectId, commit })).exitCode).toBe(4)
  expect(await job.vera(clone, "release-check --base HEAD")).toMatchObject({
    code: 4,
    stdout: expect.stringContaining("#1 Totals are wrong")
  })
})

it("keeps the footprints, triage and release evidence of each environment apart", async () => {
  const { url } = await app()
  const [us, eu] = ["ok", "no"].map((path) => ({ baseUrl: url, variables: { path } }))
  const { repo, job, vera, api, projectId } = await connected(server, {
    ".vera/config.json": { environments: { us, eu } },
    ".vera/tests/a.json": calls("a", "/{{path}}")
  })
  await vera("test --env eu")
  await vera("test --env us")
  expect((await vera("test --env eu --json")).report.results).toMatchObject([
    { triage: { label: expect.not.stringMatching("flake") } }
  ])

  const clone = scratch()
  repo.git("clone", "-q", ".", clone)
  const selection = await job.vera(clone, "check --env us --json")
  expect(selection.report).toMatchObject({ environment: "us", tests: [], footprints: { fresh: 1 } })
  const file = join(scratch(), "selection.json")
  writeFileSync(file, selection.stdout)
  const frozen = await job.vera(clone, `check --run --env eu --selection ${file}`)
  expect(frozen).toMatchObject({ code: 2, stderr: expect.stringContaining("another environment") })
  const release = await job.vera(clone, "release-check --base HEAD --env us")
  expect(release).toMatchObject({ code: 3, stdout: expect.stringContaining("counting runs with --env eu") })
  const commit = repo.git("rev-parse", "HEAD")
  expect(await api.releases.get({ projectId, commit })).toMatchObject({ exitCode: 3, environment: "us" })
})

it("does not let a pull request's detached checkout speak for the default branch", async () => {
  const { url } = await app()
  const { repo, vera, api, projectId } = await connected(server, withTests({ baseUrl: url }, [calls("a", "/no")]))
  repo.git("switch", "-q", "--detach")
  await vera("test")
  repo.write({ ".vera/tests/a.json": calls("a", "/ok") })
  repo.commit()
  await vera("test")
  expect((await api.history.health({ projectId })).items).toMatchObject([{ lastStatus: "failed" }])
  expect((await api.runs.list({ projectId })).items).toMatchObject([{ branch: "HEAD" }, { branch: "main" }])
})

it("runs the working tree's step tests on the server, with its secrets, roles and quarantine", async () => {
  const { url, requests } = await app()
  const signed = { action: "http", url: "/ok", headers: { "x-key": "{{secret.API_KEY}}" } }
  const files = withTests({ baseUrl: url, secrets: ["API_KEY"] }, [
    calls("a", "/ok"),
    { name: "b", role: "member", steps: [signed] }
  ])
  const login = [{ action: "setCookie", name: "sid", value: "session-of-member" }]
  const { repo, vera, api, projectId } = await connected(server, { ...files, ".vera/roles/member.json": login })
  const lacking = await vera("check --run --json")
  expect([lacking.code, statuses(lacking.report)]).toEqual([2, { a: "passed", b: "error" }])
  expect(lacking.report.exitReason).toMatch(/secret set API_KEY.*role push member/s)

  const secret = "hunter2-on-the-server"
  expect((await vera("secret set API_KEY", { API_KEY: secret })).code).toBe(0)
  expect((await vera("role push member --json")).report).toMatchObject({ secrets: ["API_KEY"], roles: ["member"] })
  // Whatever the environment's target, no agent is needed.
  const [{ id }] = (await api.environments.list({ projectId })).items
  await server.query("update environments set run_target = 'agent' where id = $1", id)
  repo.write({ ".vera/tests/a.json": calls("a", "/broken") })
  const { code, stdout, stderr } = await vera("check --run")
  expect([code, stdout]).toEqual([3, expect.stringContaining(`Tested ${url}`)])
  expect(requests).toContainEqual(expect.objectContaining({ "x-key": secret, cookie: "sid=session-of-member" }))
  expect(stdout + stderr).not.toContain(secret)
  const [failed] = (await api.runs.list({ projectId, status: "failed" })).items
  expect([failed.source, failed.isDirty, stdout]).toEqual(["repository", true, expect.stringContaining(failed.url)])

  await api.quarantine.put({ projectId, testKey: failed.testKey, reason: "Known" })
  expect(await vera("check --run")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 failed in quarantine")
  })
})

it("gives one verdict on the server's step tests and the specs that run here", async () => {
  const { url } = await app()
  const { repo, vera, api, projectId } = await connected(server, {
    ...withTests({ baseUrl: url }, [calls("steps", "/ok")]),
    ".gitignore": "node_modules\ntest-results\n",
    "playwright.config.mjs": "export default {}",
    "a.spec.mjs": 'import { expect, test } from "@playwright/test"\ntest("spec", () => expect(1).toBe(2))'
  })
  symlinkSync(join(workspace, "node_modules"), join(repo.root, "node_modules"), "junction")
  const { code, report } = await vera("check --run --json")
  expect([code, statuses(report)]).toEqual([3, { steps: "passed", spec: "failed" }])
  expect((await api.runs.list({ projectId })).items).toMatchObject([
    { name: "spec", source: "upload" },
    { name: "steps", source: "repository" }
  ])
  const commit = repo.git("rev-parse", "HEAD")
  expect((await api.releases.evidence({ projectId, commit })).outcomes).toMatchObject([
    { variant: null, status: "passed" },
    { variant: "playwright.config.mjs\n", status: "failed" }
  ])
})

it("does not pass a change that the server's app lacks", async () => {
  const sources = { "main.js": "function title() {\n  return 'Shop'\n}\ndocument.title = title()\n" }
  const map = {
    version: 3,
    sources: ["main.js"],
    sourcesContent: [sources["main.js"]],
    names: [],
    mappings: "AAAA;AACA;AACA;AACA"
  }
  const pages = {
    "/": '<script src="/app.js"></script>',
    "/app.js": `${sources["main.js"]}//# sourceMappingURL=app.js.map`,
    "/app.js.map": JSON.stringify(map)
  }
  const { url } = await site((request, response) =>
    response.setHeader("content-type", request.url === "/" ? "text/html" : "text/javascript").end(pages[request.url])
  )
  const opens = { name: "opens", steps: [{ action: "goto", url: "/" }] }
  const { repo, vera, api, projectId } = await connected(server, {
    ...sources,
    ...withTests({ baseUrl: url }, [opens])
  })
  repo.edit("main.js", "Shop", "Store")
  const { report } = await vera("check --run --json")
  expect(report).toMatchObject({ exitCode: 2, results: [{ status: "passed" }], app: { urls: [url], build: "stale" } })
  expect((await api.runs.list({ projectId })).items).toMatchObject([{ source: "repository", commit: null }])
})

it("keeps its verdict when the server is silent or gone", async () => {
  const [{ url }, silent] = [await app(), await site(() => {})]
  const { vera } = await connected(server, withTests({ baseUrl: url }, [calls("a", "/ok")]))
  const gone = { VERA_API_URL: (await site((request) => request.destroy())).url }
  expect((await vera("test --json", gone)).report).toMatchObject({
    exitCode: 0,
    warnings: expect.arrayContaining([expect.stringContaining("history was not uploaded")])
  })
  expect((await vera("check --json", { VERA_API_URL: silent.url })).report).toMatchObject({
    exitCode: 0,
    footprints: { fresh: 1 },
    warnings: [expect.stringContaining("did not answer")]
  })
  expect((await vera("release-check --base HEAD", gone)).code).toBe(2)
})

it("keeps its verdict when the server goes in the middle of an upload, and the server keeps no half", async () => {
  const { vera, api, projectId } = await connected(
    server,
    withTests({ baseUrl: (await app()).url }, [calls("a", "/no")])
  )
  const cutting = await site((request, response) => {
    const { method, headers } = request
    const onward = forward(server.url + request.url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers))
    ).on("error", () => response.destroy())
    if (method === "GET") onward.end()
    else request.once("data", (bytes) => onward.write(bytes.subarray(0, bytes.length / 2), () => onward.destroy()))
  })
  expect((await vera("test --json", { VERA_API_URL: cutting.url })).report).toMatchObject({
    exitCode: 3,
    warnings: expect.arrayContaining([expect.stringContaining("history was not uploaded")])
  })
  expect((await api.runs.list({ projectId })).items).toEqual([])
})

it("tells of a failure although the footprints cannot be written", async () => {
  const { url } = await site((_, response) => {
    const maps = join(repo.root, ".vera/cache/maps")
    rmSync(maps, { recursive: true, force: true })
    writeFileSync(maps, "")
    response.writeHead(500).end()
  })
  const repo = repository(withTests({ baseUrl: url }, [calls("a", "/no")]))
  const { report } = await machine().vera(repo.root, "test --json")
  expect([report.exitCode, statuses(report)]).toEqual([3, { a: "failed" }])
})

it("verifies a server's test here in a server's environment, and uploads the evidence", async () => {
  const { url } = await site((_, response) => response.setHeader("content-type", "text/html").end("<h1>Shop</h1>"))
  const { job, api, projectId } = await connected(server)
  await api.environments.create({ projectId, name: "staging", settings: { baseUrl: url } })
  const { id } = await api.tests.create({
    projectId,
    definition: { name: "Opens", steps: [{ action: "goto", url: "/" }] }
  })
  const { report } = await job.vera(scratch(), `verify --test ${id} --project ${projectId} --env staging --json`)
  expect(report).toMatchObject({ exitCode: 0, environment: "staging", warnings: [] })
  const [run] = (await api.runs.list({ projectId, testKey: id })).items
  expect(run.url).toBe(report.url)
  const { name, path } = report.run.attempts[0].artifacts.find((it) => it.kind === "trace")
  expect((await api.runs.artifact({ runId: run.id, attempt: 0, name })).size).toBe(readFileSync(path).length)
})

it("runs a server's suite against a preview, where a failure in quarantine is a warning", async () => {
  const preview = await app()
  const { job, api, projectId } = await connected(server)
  await api.environments.create({ projectId, name: "staging", settings: {} })
  const make = (name, path) => api.tests.create({ projectId, definition: calls(name, path, { tags: ["all"] }) })
  const [, broken] = [await make("good", "/ok"), await make("bad", "/broken")]
  await api.suites.create({ projectId, name: "nightly", tags: ["all"] })
  await api.suites.create({ projectId, name: "empty" })
  const folder = scratch()
  const run = (suite) => job.vera(folder, `test --suite ${suite} --base-url ${preview.url} --junit junit.xml --json`)
  expect((await run("nightly")).code).toBe(3)
  await api.quarantine.put({ projectId, testKey: broken.id, reason: "Known" })
  expect((await run("nightly")).report).toMatchObject({
    exitCode: 0,
    app: { urls: [preview.url] },
    results: [{ status: "passed" }, { status: "failed", quarantine: { reason: "Known" } }]
  })
  expect(readFileSync(join(folder, "junit.xml"), "utf8")).toContain('name="good"')
  expect((await run("empty")).code).toBe(2)
})

it("arms a watch only with both credentials, and uploads its passes", async () => {
  const { url } = await app()
  const { repo, vera, api, projectId } = await connected(server, withTests({ baseUrl: url }, [calls("a", "/ok")]))
  expect(await vera("watch . --affected", { VERA_AGENT_TOKEN: "" })).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("vera-agent login")
  })
  const watch = vera("watch . --affected --debounce 50")
  await watch.shows("Watching")
  repo.write({ ".vera/tests/a.json": calls("a", "/broken") })
  await watch.shows("FAIL")
  expect((await api.runs.list({ projectId })).items).toMatchObject([{ status: "failed", isDirty: true }])
})
