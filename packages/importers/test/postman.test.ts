import { needsBrowser } from "@vera/core/steps"
import { convertSuite } from "@vera/importers"
import { createRunner } from "@vera/runner"
import { expect, it, onTestFinished } from "vitest"
import { collection, project } from "./project.ts"
import { scriptCollection, scripts, startResponses } from "./verdicts.mjs"

const request = (name, url, script = "", more = {}) => ({
  name,
  request: { method: "GET", url, ...more },
  event: [{ listen: "test", script: { exec: script.split("\n") } }]
})
const environment = (name, values) => ({
  name,
  _postman_variable_scope: "environment",
  values: Object.entries(values).map(([key, value]) => ({ key, value, type: key === "magic" ? "secret" : "default" }))
})

it("makes a test of each request that needs no other, with inherited auth", async () => {
  const folder = {
    name: "Admin",
    auth: { type: "basic", basic: { username: "root", password: "hunter-22" } },
    item: [
      request("Users", "localhost:3000/users"),
      request("Open", "localhost:3000/", "", { auth: { type: "noauth" } })
    ]
  }
  const report = await project({ "a.json": collection([folder]) }).import("postman")
  expect(report.tests.map((test) => test.name)).toEqual(["Admin › Users", "Admin › Open"])
  expect(report.step(0)).toMatchObject({ url: "/users", auth: { username: "root", password: "{{secret.PASSWORD}}" } })
  expect(report.step(1).auth).toBeUndefined()
})

it("gives each environment its host and values, and none its secrets", async () => {
  const it = project({
    "a.json": collection([request("Me", "{{host}}/me?team={{team}}&m={{magic}}")]),
    "live.json": environment("Live", { host: "https://example.com/v1", team: "red", magic: "abracadabra" }),
    "mine.json": environment("Mine", { host: "http://localhost:3000/v1", team: "blue", magic: "alakazam" })
  })
  const report = await it.import("postman")
  expect(report.step().url).toBe("/v1/me?team={{team}}&m={{magic}}")
  expect(it.json(report.tests[0].file).variables).toEqual({ team: "blue", magic: "{{secret.MAGIC}}" })
  expect(it.json(".vera/config.json").environments).toMatchObject({
    local: { baseUrl: "http://localhost:3000" },
    live: { default: false, baseUrl: "https://example.com", variables: { team: "red" } }
  })
  expect(it.written()).not.toMatch(/abracadabra|alakazam/)
})

it("leaves an unconverted step, with its line, for what it cannot follow, and runs none of it", async () => {
  const script = `pm.test("ok", () => pm.response.to.be.ok)
    require("fs").writeFileSync("ran", "")
    pm.test("sum", () => pm.expect(pm.response.json().items.reduce(add)).to.eql(3))
    for (let i = 0; i < 1; i += 0) {}`
  const it = project({ "a.json": collection([request("A", "localhost/a", script)]) })
  const { tests, losses } = await it.import("postman")
  expect(tests[0].complete).toBe(false)
  const lines = losses.map((loss) => it.read("a.json").split("\n")[Number(loss.source.split(":")[1]) - 1])
  expect(lines).toEqual(["require", "reduce", "for"].map((word) => expect.stringContaining(word)))
})

it.each([
  'pm.environment.set("id", 1); pm.collectionVariables.set("id", 2)',
  'pm.globals.set("id", 1); pm.expect(pm.environment.get("id")).to.eql(1)',
  'pm.environment.set("a", 1); if (pm.response.json().x) pm.environment.unset("a")',
  "pm.expect(pm.response.code).to.be(200)",
  "pm.response.json().active.should.be.true",
  'if (CryptoJS.ready) pm.environment.set("a", 1)',
  "setTimeout(() => pm.response.to.be.ok, 10)"
])("marks a test incomplete rather than weaken it: %j", async (script) => {
  const { tests } = await project({ "a.json": collection([request("A", "localhost/a", script)]) }).import("postman")
  expect(tests[0].complete).toBe(false)
})

it("writes no credential from a query, a cookie variable or an environment that forgot to mark it", async () => {
  const graphql = { query: 'mutation { logIn(password: "s3cret-1") }', variables: '{ "n": {{n}} }' }
  const more = { method: "POST", header: [{ key: "Cookie", value: "{{jar}}" }], body: { mode: "graphql", graphql } }
  const variable = [{ key: "jar", value: "theme=dark; sid=s3cret-2" }]
  const it = project({
    "a.json": collection([request("A", "localhost/a?m={{magic}}", "", more)], { variable }),
    "b.json": environment("B", { magic: "s3cret-3" }),
    "c.json": { name: "C", _postman_variable_scope: "environment", values: [{ key: "magic", value: "s3cret-4" }] }
  })
  await it.import("postman")
  expect(it.written()).not.toContain("s3cret")
})

it("tells how to export a version 1 collection", async () => {
  await expect(project({ "a.json": { requests: [] } }).import("postman", "a.json")).rejects.toThrow(/version 1.*2\.1/)
})

it("gives Newman's verdict on each response, and starts a browser only for a loose inequality", async () => {
  const server = await startResponses()
  const runner = createRunner({ baseUrl: server.url, evidence: "never" })
  onTestFinished(() => Promise.all([runner.close(), server.close()]))
  const { item, ...rest } = scriptCollection(server.url)
  // Alone in its collection, each request is a test of its own.
  const files = item.map((one, at) => [`${1000 + at}.json`, { ...rest, item: [one] }])
  const { tests } = await convertSuite({ format: "postman", cwd: project(Object.fromEntries(files)).cwd, paths: ["."] })
  // One run for each response: the request, then each script's steps.
  const owners = tests.flatMap(({ test }, script) => test.steps.slice(script && 1).map(() => script))
  const steps = tests.flatMap(({ test }, script) => test.steps.slice(script && 1))
  const variables = Object.assign({}, ...tests.map(({ test }) => test.variables))
  const verdicts = scripts.map(() => [..."PPPPP"])
  for (const at of [0, 1, 2, 3, 4]) {
    const test = { name: "All", variables: { ...variables, at }, steps }
    const results = (await runner.run(test)).attempts[0].steps
    expect(results.at(-1).path[1]).toBe(steps.length - 1)
    for (const { path, status } of results)
      if (status === "failed" && path.reduce((part, key) => part[key], test).soft) verdicts[owners[path[1]]][at] = "F"
  }
  expect(scripts.map(({ code }, at) => ({ code, verdicts: verdicts[at].join("") }))).toEqual(scripts)
  const scripted = scripts.filter((_, at) => needsBrowser(tests[at].test))
  expect(scripted.map(({ code }) => code)).toEqual([expect.stringContaining("json.id != 5")])
})

it("sends a credential from a script only in a request, and computes with none", async () => {
  const send = `pm.sendRequest({ url: "http://localhost/in", method: "POST",
    body: { mode: "raw", raw: JSON.stringify({ password: pm.environment.get("password") }) } })`
  const compute = `pm.environment.set("password", "letmein")
    pm.expect(pm.response.json().basic).to.eql(btoa(pm.environment.get("password") + pm.response.json().salt))`
  const it = project({
    "a.json": collection([request("A", "localhost/a", send)]),
    "b.json": collection([request("B", "localhost/b", compute)])
  })
  const report = await it.import("postman")
  expect(report.tests.map((test) => test.complete)).toEqual([true, false])
  expect(report.step(0, 1).json).toEqual({ password: "{{password}}" })
  expect(it.written()).not.toContain("letmein")
})
