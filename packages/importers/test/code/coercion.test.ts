import assert from "node:assert"
import { createServer } from "node:http"
import { createRunner } from "@vera/runner"
import { chai, expect, it, onTestFinished } from "vitest"
import { convert } from "./suite.ts"

const values = [undefined, null, 0, 5, true, "", "0.00", "ab", [], ["ab"], [{ a: 1 }], { a: 1 }]

/** Assertions on `body.x`, which is each of the values in turn. */
const assertions = `
  assert(body.x != 0)
  assert(body.x != "")
  assert(body.x != "ab")
  assert(body.x == false)
  assert.notEqual(body.x, 1)
  if (body.x == 0) assert.fail()
  assert(!(body.x < 1))
  assert(!body.x.includes("z"))
  assert(!body.x.startsWith("z"))
  assert(!body.x.some((it) => it === "z"))
  assert(!("z" in body.x))
  assert(!/ab|null|undefined/.test(body.x))
  assert(body.x === 0 || body.x.includes("ab"))
  if (body.x.indexOf("z") > -1) assert.fail()
  if (body.one && body.x.a) assert.fail()
  if (body.x && body.x.includes("z")) assert.fail()
  assert.doesNotMatch(body.x, /z/)
  chai.expect(body.x).to.not.match(/ab|null|undefined|object/)
  chai.expect(body.x).to.not.include("z")
  chai.expect(body.x).to.include({ a: 1 })
  chai.expect(body.x).to.have.string("ab")
  chai.expect(body.x).to.not.have.lengthOf(7)
  chai.expect(body.x).to.be.at.most(body.one)
  chai.expect(body.x).to.have.members([])
  expect(body.x).toMatch(/5|ab/)
  expect(body.x).not.toMatch("z")
  expect(body.x).not.toHaveLength(7)
  expect(body.x).not.toHaveProperty("z")
  expect(body.x).toMatchObject({ a: 1 })
  expect(body.x).toMatchObject([{}])
  expect(body.x).toEqual(expect.arrayContaining(["ab"]))
  expect(body.x).toEqual(expect.stringContaining("ab"))
`
  .trim()
  .split(/\n\s*/)

const holds = (code, x) => {
  try {
    new Function("assert", "chai", "expect", "body", code)(assert, chai, expect, { x, one: 1 })
    return true
  } catch {
    return false
  }
}

it("passes on no value that the original assertion rejects, and on some that it accepts", async () => {
  const passed = assertions.map(() => new Set())
  const server = createServer((request, response) => {
    const [, value, assertion] = request.url.split("/")
    passed[assertion]?.add(Number(value))
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ x: values[value], one: 1 }))
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  const runner = createRunner({ baseUrl: `http://127.0.0.1:${server.address().port}`, evidence: "never" })
  onTestFinished(() => Promise.all([runner.close(), server.close().closeAllConnections()]))

  const tries = assertions.map((code, at) => `try { ${code}; await request.get("/" + at + "/${at}") } catch {}`)
  const { tests, losses } = await convert("playwright", {
    "a.spec.js": `import { test, expect } from "@playwright/test"; import assert from "assert"; import chai from "chai"
      test("all", async ({ request }) => { for (const at of ${JSON.stringify([...values.keys()])}) {
        const body = await (await request.get("/" + at)).json()\n${tries.join("\n")} } })`
  })
  expect(losses).toEqual([])
  expect(await runner.run(tests[0])).toMatchObject({ status: "passed" })
  const wrong = assertions.flatMap((code, at) =>
    [...passed[at]].filter((it) => !holds(code, values[it])).map((it) => `${code} on ${JSON.stringify(values[it])}`)
  )
  expect(wrong).toEqual([])
  expect(assertions.filter((_, at) => passed[at].size === 0)).toEqual([])
})
