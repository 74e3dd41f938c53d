import { readFileSync } from "node:fs"
import { FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { page, withTables } from "../../../scripts/stepTables.mjs"
import { checkTest, describeStep, escapeTemplate, expandStep, expandText, needsBrowser } from "../src/steps/index.ts"

const environment = { baseUrl: "http://app.test", secrets: ["KEY"], variables: { known: "1" } }
const goto = (url) => ({ action: "goto", url })
const use = (group, args) => ({ action: "use", group, with: args })
const groups = {
  login: { params: { user: null }, steps: [goto("/{{user}}")] },
  loop: { steps: [use("loop")] },
  empty: { steps: [] }
}
const problemsOf = (...steps) => checkTest({ name: "test", groups, steps }, environment)

it("the reference's tables are those of the schema", () => {
  const text = readFileSync(page, "utf8").replaceAll("\r\n", "\n")
  const lines = (markdown) => markdown.replace(/ +/g, " ").replace(/-{3,}/g, "-").split("\n")
  expect(lines(text), "Run: node scripts/stepTables.mjs --write && npm run format").toEqual(lines(withTables(text)))
})

it.each([
  [goto("/{{nope}}"), "variable_missing", /"nope".*known/],
  [goto("/{{unique.nope}}"), "variable_missing", /"unique.nope"/],
  [{ action: "expect", variable: { nope: { not: 1 } } }, "variable_missing", /"nope"/],
  [goto("/{{totp.OTHER}}"), "secret_missing", /"OTHER".*KEY/],
  [{ action: "if", condition: { variable: { nope: true } }, steps: [] }, "variable_missing", /"nope"/],
  [{ action: "expect", target: { role: "alret" }, visible: false }, "steps_invalid", /Did you mean "alert"/],
  [{ action: "expect", url: { not: ["/login", "/error"] } }, "steps_invalid", /never a list/],
  [{ action: "http", url: "/", expect: { status: { not: [404, 500] } } }, "steps_invalid", /never a list/],
  [{ action: "expect", title: { all: [] } }, "steps_invalid", /"all" is empty/],
  [use("logn"), "steps_invalid", /no group "logn".*login/],
  [use("login"), "steps_invalid", /needs the parameter "user"/],
  [use("login", { user: 1, usr: 1 }), "steps_invalid", /no parameter "usr"/],
  [use("loop"), "steps_invalid", /loop → loop/],
  [use("empty"), "steps_invalid", /has no steps/],
  [{ action: "unconverted", source: "a.ts:1", reason: "a loop" }, "test_incomplete", /a.ts:1/],
  [{ action: "click", target: { text: "a", css: "b" } }, "steps_invalid", /text and css/],
  [{ action: "click", target: { css: "b", has: { nth: 1 } } }, "steps_invalid", /needs one of/],
  [{ action: "click", target: { text: { regex: "(" } } }, "steps_invalid", /regular expression/],
  [{ action: "expect", target: { css: "b" }, attribute: {} }, "steps_invalid", /Nothing is expected/],
  [{ action: "expect", visible: true }, "steps_invalid", /needs a "target"/],
  [{ action: "expect", title: { ignoreCase: true } }, "steps_invalid", /no condition/],
  [{ action: "http", url: "/", expect: { json: { "jobs[*].state": { not: "failed" } } } }, "steps_invalid", /wildcard/],
  [{ action: "script", code: "}); run(); (() => {" }, "steps_invalid", /script cannot be read/],
  [{ action: "awaitRequest", name: "save" }, "steps_invalid", /named "save"/]
])("%j cannot run", (step, code, message) =>
  expect(problemsOf(step)).toEqual([{ code, path: expect.any(Array), message: expect.stringMatching(message) }])
)

it("a variable is known only after the step that sets it, and a parameter only in its group", () => {
  const store = { action: "store", from: "url", as: "here" }
  const paths = problemsOf(goto("{{here}}"), store, use("login", { user: "{{here}}" }), goto("{{user}}")).map(
    ({ path }) => path
  )
  expect(paths).toEqual([
    ["steps", 0],
    ["steps", 3]
  ])
})

it("groups that multiply without end are refused", () => {
  const doubling = Array.from({ length: 30 }, (_, n) => [n, { steps: [use(`${n + 1}`), use(`${n + 1}`)] }])
  const test = {
    name: "test",
    groups: { ...Object.fromEntries(doubling), 30: { steps: [goto("/")] } },
    steps: [use("0")]
  }
  expect(checkTest(test, environment)).toMatchObject([{ message: expect.stringMatching(/more than 10000/) }])
})

it("only steps that can run decide whether a browser is needed", () => {
  const steps = [
    { action: "http", url: "/" },
    { action: "expect", cookie: { a: "1" } }
  ]
  expect([needsBrowser({ groups, steps }), needsBrowser({ groups, steps, cleanup: [use("login")] })]).toEqual([
    false,
    true
  ])
})

it("a step's title names its target and not what it types", () =>
  expect(
    describeStep({
      action: "fill",
      target: { label: "Password", within: { role: "form", name: "Log in" } },
      value: "x"
    })
  ).toBe('fill label "Password" in form "Log in"'))

const awkward = fc.string({ unit: fc.constantFrom(..."{}\\\"'/?&#%.*[-^$ \né😀a") })

it("a step's title gives each condition once", () =>
  expect(describeStep({ action: "expect", title: { all: [{ contains: "a" }] } })).toBe('expect title contains "a"'))

it("any text can be written so that it stands for itself", () =>
  fc.assert(
    fc.property(awkward, (text) => expandText(escapeTemplate(text), () => "filled") === text),
    { seed: 7, numRuns: 500 }
  ))

it("any value comes out of a URL, a JSON body and a regular expression as it went in", () =>
  fc.assert(
    fc.property(awkward, (value) => {
      const written = { url: "/a?q={{v}}", headers: { "content-type": "application/json" }, body: '["\\"", "{{v}}"]' }
      const step = expandStep({ action: "http", ...written, expect: { text: { regex: "^{{v}}$" } } }, () => value)
      expect([...new URL(step.url, "http://app.test").searchParams]).toEqual([["q", value]])
      expect(JSON.parse(step.body)).toEqual(['"', value])
      expect(new RegExp(step.expect.text.regex, "u").exec(value)?.[0]).toBe(value)
    }),
    { seed: 7, numRuns: 300 }
  ))
