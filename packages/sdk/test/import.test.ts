import { createRunner } from "@vera/runner"
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest"
import { site } from "../../cli/test/team/team.ts"
import { repository } from "../../impact/test/repository.ts"
import { collection, entry, har, project } from "../../importers/test/project.ts"
import { password, shopCollection, startShop } from "../../importers/test/shop.mjs"
import { createVera } from "../src/index.ts"

let shop: Awaited<ReturnType<typeof startShop>>
let runner: ReturnType<typeof createRunner>
beforeAll(async () => {
  shop = await startShop()
  runner = createRunner({ baseUrl: shop.url, secrets: { PASSWORD: password }, evidence: "never" })
})
afterAll(async () => {
  await runner.close()
  shop.close()
})

/** Imports a file and runs its first test. `failed` holds the notes of the steps that failed. */
const run = async (format, content) => {
  const it = project({ "a.json": content })
  const { tests, losses } = await it.import(format, "a.json")
  expect(losses).toEqual([])
  const test = it.json(tests[0].file)
  const result = await runner.run(test)
  const failed = result.attempts[0]?.steps.filter((step) => step.status === "failed") ?? []
  return { ...result, test, failed: failed.map(({ path }) => path.reduce((part, key) => part[key], test).note) }
}

const scripted = (path, exec) =>
  collection([{ name: "A", request: `${shop.url}/api/${path}`, event: [{ listen: "test", script: { exec } }] }])

it("fails a Postman collection on its wrong assertions alone, and goes on after each", async () => {
  const { status, failed, test, attempts } = await run("postman", shopCollection(shop.url))
  expect(status).toBe("failed")
  expect(failed).toEqual(test.steps.map((step) => step.note).filter((note) => note?.startsWith("wrong")))
  expect(failed).toHaveLength(6)
  expect(attempts[0].failure.message).toMatch(/Also failed: wrong type of price/)
})

it("follows a script's loops, conditions and requests of its own", async () => {
  const script = `
    pm.sendRequest({ url: "${shop.url}/api/login", method: "POST", body: { mode: "raw", raw: JSON.stringify({ password: "${password}" }) } }, (error, response) => {
      const { roles } = response.json().user
      pm.test("each", () => roles.forEach((role) => pm.expect(role).to.be.a("string")))
      pm.test("wrong each", () => { for (const role of roles) pm.expect(role).to.eql("guest") })
      pm.test("some", () => pm.expect(roles.some((role) => role === "admin")).to.be.true)
      if (response.code === 200 || response.code === 201) tests["wrong branch"] = roles.length > 1
      else tests["other branch"] = false
    })`
  expect((await run("postman", scripted("echo", script))).failed).toEqual(["wrong each", "wrong branch"])
})

it("fails each assertion that Postman fails", async () => {
  const wrong = {
    "a search of nothing": 'pm.expect(json.errors).to.not.include("x")',
    "the length of nothing": "pm.expect(json.items).to.not.have.lengthOf(0)",
    "the keys of nothing": 'pm.expect(json.user).to.not.have.any.keys("password")',
    "a method of nothing": 'pm.expect(json.message.includes("error")).to.be.false',
    "text for a number": "pm.expect(json.query.price).to.be.above(5)",
    "a search of JSON": 'pm.expect(JSON.stringify(json)).to.not.include("price")',
    "after a return that is not taken":
      "if (pm.response.code === 200) { if (json.skip) return }\npm.expect(1).to.eql(2)"
  }
  const right = {
    "an absent text": 'pm.expect(json.query.price).to.not.include("x")',
    "a number": "pm.expect(pm.response.code).to.be.within(200, 299)",
    JSON: 'pm.expect(JSON.stringify(json.query)).to.eql(JSON.stringify({ price: "7" }))'
  }
  const tests = Object.entries({ ...wrong, ...right }).map(([name, code]) => `pm.test("${name}", () => { ${code} })`)
  const { failed } = await run("postman", scripted("echo?price=7", ["const json = pm.response.json()", ...tests]))
  expect([...new Set(failed)]).toEqual(Object.keys(wrong))
})

it.each([
  ['const json = pm.response.json()\npm.test("ok", () => pm.response.to.be.ok)', "failed"],
  ['pm.test("is JSON", () => { JSON.parse(responseBody) })', "failed"],
  ['try { pm.response.json() } catch {}\npm.test("ok", () => pm.response.to.be.ok)', "passed"],
  ['if (pm.response.code === 400) pm.response.json()\npm.test("ok", () => pm.response.to.be.ok)', "passed"]
])("judges a page that is read as JSON as Postman does: %j", async (script, status) => {
  expect((await run("postman", scripted("page", script))).status).toBe(status)
})

it("replays a HAR with the token and ids of its own responses", async () => {
  const [api, id] = ["https://shop.example.com/api", "00000000-0000-4000-8000-000000000001"]
  const headers = { Authorization: "Bearer recorded-token-1" }
  const recording = har(
    entry("POST", `${api}/login`, { body: { password }, reply: { token: "recorded-token-1" } }),
    entry("POST", `${api}/items`, {
      headers,
      body: {},
      status: 201,
      reply: {},
      sets: { Location: `/api/items/${id}` }
    }),
    entry("DELETE", `${api}/items/${id}`, { headers })
  )
  expect(await run("har", recording)).toMatchObject({ status: "passed" })
})

it("fails an OpenAPI operation whose response breaks its schema", async () => {
  const described = (type) => {
    const schema = { properties: { body: { $ref: "#/definitions/Body" } } }
    return {
      swagger: "2.0",
      definitions: { Body: { type } },
      paths: { "/api/echo": { get: { responses: { 200: { schema } } } } }
    }
  }
  expect((await run("openapi", described("string"))).status).toBe("passed")
  expect((await run("openapi", described("integer"))).status).toBe("failed")
})

it("records as the repository's role, with the environment's headers, test ids and names of secrets", async () => {
  vi.stubEnv("GATE", "open-sesame-42")
  onTestFinished(() => void vi.unstubAllEnvs())
  const { url } = await site(({ url, headers }, response) => {
    if (url === "/login") response.setHeader("set-cookie", "session=5f2a9d7e1b3c")
    const isIn = headers.cookie && headers["x-gate"]
    response.setHeader("content-type", "text/html").end(isIn ? "<input data-cy=note><input type=password>" : "Who?")
  })
  const local = { baseUrl: url, role: "member", testIdAttribute: "data-cy", secrets: ["GATE"] }
  const { root, read } = repository({
    ".vera/config.json": { environments: { local: { ...local, headers: { "x-gate": "GATE" } } } },
    ".vera/roles/member.json": { name: "Log in", steps: [{ action: "goto", url: "/login" }] }
  })
  const drive = async (page) => {
    await page.locator("[data-cy]").fill("Say open-sesame-42")
    await page.locator("[type=password]").fill("hunter-22")
    await page.locator("[data-cy]").click()
  }
  const { tests } = await createVera({ cwd: root }).record({ drive })
  expect(JSON.parse(read(tests[0].file)).steps.slice(1, 3)).toMatchObject([
    { target: { testId: "note" }, value: "Say {{secret.GATE}}" },
    { value: "{{secret.PASSWORD}}" }
  ])
})
