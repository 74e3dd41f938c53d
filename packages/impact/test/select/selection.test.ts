import { describe, expect, it } from "vitest"
import { recorded } from "../recorded.ts"

const app = { "src/app.ts": "export const a = () => 1\nexport const b = () => 2\nexport const c = () => 3\n" }
const ran = (...names) => ({ browser: ["src/app.ts", ...names.map((name) => `src/app.ts#${name}`)] })
const project = (name, more = {}) => ({
  name,
  browser: "chromium",
  testIdAttribute: "data-testid",
  dependencies: [],
  ...more
})
const kinds = (report) =>
  Object.fromEntries(report.tests.map((test) => [test.name, test.reasons.map((it) => it.kind).join()]))

it("an edit to a test, or to what it imports, selects that test", async () => {
  const repo = await recorded(
    {
      "e2e/cart.spec.ts":
        'import { open } from "./fixtures"\ntest.beforeEach(() => open())\ntest("one", () => { step(1) })\ntest("two", () => { step(2) })\n',
      "e2e/fixtures.ts": 'import { CartPage } from "./pages/CartPage"\nexport const open = () => new CartPage()\n',
      "e2e/pages/CartPage.ts": "export class CartPage { go() { return 1 } }\n",
      "playwright.config.ts": 'import { port } from "./e2e/port"\nexport default { port }\n',
      "e2e/port.ts": "export const port = 1\n"
    },
    { one: { file: "e2e/cart.spec.ts", line: 3 }, two: { file: "e2e/cart.spec.ts", line: 4 }, other: {} }
  )
  expect(await repo.after(["e2e/cart.spec.ts", "step(2)", "step(3)"])).toBe("mapped: two")
  expect(await repo.after(["e2e/cart.spec.ts", "=> open()", "=> open(1)"])).toBe("mapped: one two")
  expect(await repo.after(["e2e/pages/CartPage.ts", "1", "2"])).toBe("mapped: one two")
  expect(await repo.after(["e2e/pages/CartPage.ts", "export", "// The cart\nexport"])).toBe("inert: none")
  expect(await repo.after(["e2e/port.ts", "1", "2"])).toBe("global: all")
})

it("adds the serial siblings, setup and teardown that a selected test needs", async () => {
  const repo = await recorded(
    app,
    {
      login: { projects: ["setup"], file: "e2e/login.setup.ts" },
      clean: { projects: ["cleanup"] },
      first: { ...ran(), file: "e2e/flow.spec.ts", serialGroup: "1" },
      second: { ...ran("a"), file: "e2e/flow.spec.ts", serialGroup: "1" },
      other: ran("b"),
      alone: { projects: ["api"] }
    },
    {
      projects: [
        project("setup", { teardown: "cleanup" }),
        project("cleanup"),
        project("chromium", { dependencies: ["setup"] }),
        project("api")
      ]
    }
  )
  expect(await repo.after(["src/app.ts", "1", "9"])).toBe("mapped: clean first login second")
  expect(await repo.after(["e2e/login.setup.ts", "{}", "{ signIn() }"])).toBe("mapped: clean first login other second")
  expect(await repo.after({ "e2e/login.setup.ts": null })).toBe("global: alone clean first other second")
})

it("other browsers borrow from their Chromium twin, and a second Chromium project needs its own footprint", async () => {
  const projects = [project("chromium"), project("firefox", { browser: "firefox" }), project("mobile")]
  const repo = await recorded(
    app,
    {
      twin: { ...ran("a"), projects: ["chromium", "firefox"] },
      phone: { ...ran("b"), projects: ["chromium", "mobile"] },
      other: ran()
    },
    { projects }
  )
  expect(kinds(await repo.check())).toEqual({ phone: "no-footprint" })
  expect(await repo.selected({ playwrightArgs: ["--project", "Chromium", "fire*"] })).toEqual([])
  await repo.record({ phone: { ...ran("c"), project: "mobile" } })
  expect(await repo.after(["src/app.ts", "1", "9"])).toBe("mapped: twin")
  expect(await repo.after(["src/app.ts", "3", "9"])).toBe("mapped: phone")
  await repo.record({ twin: { project: "firefox", status: "failed" } })
  expect(kinds(await repo.check())).toEqual({ twin: "failed" })
})

it("code that asks which browser runs it selects the tests of other browsers, though Chromium left it out", async () => {
  const copy = "const legacy = () => 4\nexport const copy = () => (navigator.clipboard ? 5 : legacy())\n"
  const repo = await recorded(
    { ...app, "src/copy.ts": copy },
    { copies: { browser: ["src/copy.ts#copy"], projects: ["chromium", "webkit"] }, other: ran("a") },
    { projects: [project("chromium"), project("webkit", { browser: "webkit" })] }
  )
  expect(await repo.after(["src/app.ts", "2", "9"])).toBe("unreached: none")
  repo.edit("src/copy.ts", "4", "9")
  expect(kinds(await repo.check())).toEqual({ copies: "blind" })
  expect(await repo.selected({ playwrightArgs: ["--project=chromium"] })).toEqual([])
})

it("a footprint vouches only for the variables that it was recorded with, wherever the app runs", async () => {
  const environments = {
    old: {},
    flagged: { default: false, variables: { FLAG: "on" } },
    preview: { default: false, baseUrl: "https://preview.example" }
  }
  const repo = await recorded({ ...app, ".vera/config.json": { environments } }, { price: ran("a") })
  expect(kinds(await repo.check({ env: "preview" }))).toEqual({})
  expect(kinds(await repo.check({ env: "flagged" }))).toEqual({ price: "no-footprint" })

  await repo.record({ price: ran("b") }, { env: "flagged" })
  repo.edit("src/app.ts", "2", "9")
  expect([await repo.selected({ env: "flagged" }), await repo.selected({ env: "old" })]).toEqual([["price"], []])
  repo.reset()
  await repo.record({ price: { ...ran("b"), status: "failed" } }, { env: "flagged" })
  await repo.record({ price: ran("a") }, { env: "old" })
  expect(kinds(await repo.check({ env: "flagged" }))).toEqual({ price: "failed" })
})

it("always selects tests that have no footprint, last failed or are pinned, likeliest failure first", async () => {
  const repo = await recorded(app, {
    pinned: { ...ran(), tags: ["smoke"] },
    unknown: { isRecorded: false },
    reaches: ran("a"),
    broken: { ...ran(), status: "failed" },
    quiet: ran()
  })
  repo.edit("src/app.ts", "1", "9")
  const report = await repo.check({ alwaysRunTags: ["@smoke", "typo"] })
  expect(Object.entries(kinds(report))).toEqual([
    ["broken", "failed"],
    ["reaches", "code"],
    ["unknown", "no-footprint"],
    ["pinned", "always-run"]
  ])
  expect(report).toMatchObject({
    footprints: { fresh: 2, stale: 2, missing: 1 },
    warnings: ["No test is tagged @typo."]
  })
})

it("a stray .only is exit 2", async () => {
  const repo = await recorded(app, { one: { isFocused: true }, two: {} })
  expect(await repo.check()).toMatchObject({ exitCode: 2, exitReason: expect.stringContaining("e2e/one.spec.ts:1") })
})

describe("an old footprint selects more, never less", () => {
  it("when main has moved since it was recorded", async () => {
    const repo = await recorded(app, { a: ran("a"), b: ran("b"), c: ran("c") })
    // Test a now runs function b as well, which its footprint does not know.
    repo.edit("src/app.ts", "() => 1", "() => b()")
    repo.commit()
    repo.git("checkout", "-qb", "feature")
    repo.edit("src/app.ts", "2", "9")
    expect(kinds(await repo.check())).toEqual({ a: "stale", b: "code" })
  })

  it("when its commit is unknown here", async () => {
    const repo = await recorded(app, { a: ran("a"), b: ran("b") })
    repo.git("commit", "-q", "--amend", "-m", "Rewritten")
    expect(await repo.selected()).toEqual([])
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    expect(kinds(await repo.check())).toEqual({ a: "stale", b: "stale" })
  })

  it("when it was recorded with an uncommitted edit that is gone", async () => {
    const repo = await recorded(app, { a: { isRecorded: false }, b: { isRecorded: false } })
    repo.edit("src/app.ts", "1", "9")
    await repo.record({ a: ran("a"), b: ran("b") })
    repo.reset()
    expect(kinds(await repo.check())).toEqual({ a: "stale" })
    // With no outline of that edit, as on another machine, nothing is known of what it changed.
    repo.edit("src/app.ts", "1", "8")
    await repo.record({ a: ran("a"), b: ran("b") }, { isOutlined: false })
    repo.reset()
    expect(kinds(await repo.check())).toEqual({ a: "stale", b: "stale" })
  })

  it("when an ignored env file has changed, whose content is stored nowhere", async () => {
    const repo = await recorded({ ...app, ".gitignore": ".env.local\n" }, { a: ran("a"), b: ran("b") })
    repo.write({ ".env.local": "API_KEY=first-secret-value" })
    expect(kinds(await repo.check())).toEqual({ a: "stale", b: "stale" })
    await repo.record()
    expect(await repo.selected()).toEqual([])
    repo.write({ ".env.local": "API_KEY=second" })
    expect(await repo.selected()).toEqual(["a", "b"])
    expect(() => repo.git("grep", "--no-index", "secret-value", ".vera")).toThrow()
  })
})

it("a run on a branch leaves main's footprints alone, and serves later branches", async () => {
  const repo = await recorded(app, { a: ran("a"), b: ran("b") })
  repo.git("checkout", "-qb", "feature")
  repo.edit("src/app.ts", "() => 1", "() => c()")
  repo.commit()
  await repo.record({ a: ran("a", "c") })
  repo.git("checkout", "-q", "main")
  expect(await repo.after(["src/app.ts", "3", "9"])).toMatch(/: none$/)
  repo.git("merge", "-q", "--squash", "feature")
  repo.commit()
  expect(await repo.selected()).toEqual([])
  expect(await repo.after(["src/app.ts", "3", "9"])).toBe("mapped: a")
})

it("says which test ids a diff removes before anything runs, with or without footprints", async () => {
  const repo = await recorded(
    {
      "views/cart.erb": '<button data-testid="pay">Pay now</button>',
      "e2e/cart.spec.ts":
        'test("pays", ({ page }) => page.getByTestId("pay").click())\ntest("looks", ({ page }) => page.goto("/"))\n'
    },
    { pays: { file: "e2e/cart.spec.ts", line: 1 }, looks: { file: "e2e/cart.spec.ts", line: 2 } }
  )
  repo.edit("views/cart.erb", '"pay"', '"checkout"')
  const report = await repo.check()
  expect(report.lostSelectors).toEqual([
    { kind: "test-id", value: "pay", path: "views/cart.erb", usedAt: ["e2e/cart.spec.ts:1"] }
  ])
  expect(Object.entries(kinds(report))).toEqual([
    ["pays", "selector,blind"],
    ["looks", "blind"]
  ])
})

it("judges the rules that a change touches, and fails --strict only on an uncovered one", async () => {
  const rule = (id, more) => ({ id, statement: "Holds.", ...more })
  const repo = await recorded(
    {
      ...app,
      "server/app.js":
        'const app = require("express")()\napp.get("/api/tax", () => 1)\napp.get("/api/other", () => 2)\n',
      ".vera/rules.json": [
        rule("claimed", { paths: ["src/**"] }),
        rule("unclaimed", { paths: ["src/app.ts"] }),
        rule("tax", { routes: ["GET /api/tax"] })
      ]
    },
    { a: { ...ran("a"), tags: ["rule:claimed"] }, b: ran("b") },
    { shared: { server: ["server/app.js"] } }
  )
  const judged = async (...edit) => {
    repo.edit(...edit)
    const [{ rules, exitCode }, lenient] = [await repo.check({ strict: true }), await repo.check()]
    repo.reset()
    expect(lenient.exitCode).toBe(0)
    return [exitCode, ...rules.map(({ id, status }) => `${id} ${status}`)]
  }
  expect(await judged("src/app.ts", "1", "9")).toEqual([0, "claimed covered", "unclaimed partial"])
  expect(await judged("src/app.ts", "2", "9")).toEqual([0, "claimed partial", "unclaimed partial"])
  expect(await judged("src/app.ts", "3", "9")).toEqual([4, "claimed partial", "unclaimed uncovered"])
  expect(await judged("src/app.ts", "export", "// Note\nexport")).toEqual([0])
  expect(await judged("server/app.js", "=> 1", "=> 9")).toEqual([4, "tax uncovered"])
  expect(await judged("server/app.js", "=> 2", "=> 9")).toEqual([0])
})
