// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are sources
import { createRunner } from "@vera/runner"
import { afterAll, describe, expect, it } from "vitest"
import { startApp } from "./app.ts"
import { convert } from "./suite.ts"
import { suites } from "./suites.ts"

const [good, broken] = await Promise.all([startApp(true), startApp(false)])
const secrets = { PASSWORD: "s3cret-word" }
const runners = [good, broken].map((baseUrl) => createRunner({ baseUrl, secrets, evidence: "never", workers: 3 }))
afterAll(() => Promise.all(runners.map((runner) => runner.close())))

const verdicts = async (runner, tests) => {
  const runs = await Promise.all(tests.map((test) => runner.run(test)))
  return runs.map(({ name, status, message }) => ({ name, status, message }))
}

/** Assertions that are bound to fail need not wait long. */
const impatient = (test) =>
  JSON.parse(JSON.stringify({ ...test, expectTimeoutMs: 150 }), (_, it) =>
    /^(expect|retry|script)$/.test(it?.action) && it.timeoutMs ? { ...it, timeoutMs: 150 } : it
  )

describe.each(Object.entries(suites))("an imported %s suite", (format, files) => {
  it("passes on the app, and each of its tests fails on a broken one", async () => {
    const { tests, losses, environment } = await convert(format, files)
    expect(losses).toEqual([])
    expect(environment.baseUrl).toBe("https://pantry.test")
    expect(JSON.stringify(tests)).not.toMatch(/s3cret|pantry\.test/)
    const patient = tests.map((test) => ({ ...test, expectTimeoutMs: 20_000, actionTimeoutMs: 20_000 }))
    const [onGood, onBroken] = await Promise.all([
      verdicts(runners[0], patient),
      verdicts(runners[1], patient.map(impatient))
    ])
    expect(onGood.filter((it) => it.status !== "passed")).toEqual([])
    expect(onBroken.filter((it) => it.status !== "failed")).toEqual([])
  })
})

it("fails on a missing value where the assertion libraries throw", async () => {
  const assertions = [
    "expect(body.total).toBeGreaterThanOrEqual(0)",
    "expect(body.size).not.toBeGreaterThan(5)",
    "expect(body.name).not.toMatch(/error/)",
    "expect(body.user.role).not.toBe('admin')",
    "chai.expect(body.user).to.not.have.property('password')"
  ]
  const verdictsOn = async (data) => {
    const declared = assertions.map(
      (it, at) => `test("${at}", async ({ request }) => {
        const body = await (await request.post("/api/echo", { data: ${JSON.stringify(data)} })).json(); ${it} })`
    )
    const { tests, losses } = await convert("playwright", {
      "a.spec.js": `import { test, expect } from "@playwright/test"; import chai from "chai"\n${declared.join("\n")}`
    })
    expect(losses).toEqual([])
    return (await verdicts(runners[0], tests)).map((it) => it.status)
  }
  expect(await verdictsOn({ total: null })).toEqual(assertions.map(() => "failed"))
  expect(await verdictsOn({ total: 0, size: 1, name: "a", user: {} })).toEqual(assertions.map(() => "passed"))
})

/** Bodies of functions of `n`, which is 3, and `word`, which is "a-b". */
const programs = [
  "let a = 1; if (n > 2) a = 2; else a = 3; return a + n",
  "if (n < 0) return 'low'; if (n < 5) return 'mid'; return 'high'",
  "const all = []; for (let i = 0; i < n; i++) { if (i === 1) continue; all.push(i * 2) } return all",
  "let i = 0; while (true) { if (i >= n * 2) break; i++ } return i",
  "for (const it of [1, 3, 5]) if (it === n) return `at ${it}`; return 'none'",
  "const o = { a: 1 }; if (word.includes('-')) o.b = word.split('-'); return { ...o, c: o.b?.length ?? 0 }",
  "return word.split('-').map((it, at) => it.toUpperCase() + at).filter((it) => it !== 'B1')",
  "switch (n) { case 1: return 'one'; case 3: case 4: return 'few'; default: return 'many' }",
  "let r = 'fine'; try { if (n > 1) throw new Error('big') } catch { r = 'caught' } return r",
  "class A { #k = n; get twice() { return this.#k * 2 } }; class B extends A { all() { return [this.twice, super.twice] } }; return new B().all()",
  "const { x = n, ...rest } = { y: word }; const [first, ...more] = word.split('-'); return [x, rest, first, more]",
  "const l = word.split('-'); l.reverse(); l.push(n); return [l.join('{{'), [5, 1, 3].find((it) => it <= n)]",
  "let sum = 0; for (const it of word.split('-')) for (let i = 0; i < n; i++) sum += it.length; return sum"
]

describe("the evaluator", () => {
  it.each([
    ["known in advance", "[3, 'a-b']"],
    ["known only when the test runs", "await page.evaluate(() => [3, 'a-b'])"]
  ])("agrees with JavaScript on values that are %s", async (_, values) => {
    const checks = programs.map((body) => {
      const expected = JSON.stringify(new Function("n", "word", body)(3, "a-b"))
      return `expect(await page.evaluate((it) => it, (() => { ${body} })())).toEqual(${expected})`
    })
    const { tests, losses } = await convert("playwright", {
      "a.spec.js": `import { test, expect } from "@playwright/test"
        test("all", async ({ page }) => { const [n, word] = ${values}\n${checks.join("\n")} })`
    })
    expect(losses).toEqual([])
    expect((await verdicts(runners[0], tests)).filter((it) => it.status !== "passed")).toEqual([])
  })
})
