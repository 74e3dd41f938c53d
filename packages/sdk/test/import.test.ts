import { createRunner } from "@vera/runner"
import { afterAll, beforeAll, expect, it } from "vitest"
import { collection, entry, har, project } from "../../importers/test/project.ts"
import { password, shopCollection, startShop } from "../../importers/test/shop.mjs"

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

it("fails a Postman collection on its wrong assertions alone, and goes on after each", async () => {
  const { status, failed, test, attempts } = await run("postman", shopCollection(shop.url))
  expect(status).toBe("failed")
  expect(failed).toEqual(test.steps.map((step) => step.note).filter((note) => note?.startsWith("wrong")))
  expect(failed).toHaveLength(6)
  expect(attempts[0].failure.message).toMatch(/Also failed: .*wrong format/)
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
  const item = { name: "A", request: `${shop.url}/api/echo`, event: [{ listen: "test", script: { exec: script } }] }
  expect((await run("postman", collection([item]))).failed).toEqual(["wrong each", "wrong branch"])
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
