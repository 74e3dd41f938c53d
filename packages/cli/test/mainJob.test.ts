import { execFile } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { Report } from "@vera/core"
import { Schema } from "effect"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { listenOn, workspace } from "../../runner/test/project.ts"
import { calculator, names, statuses, veraIn } from "./app.ts"

const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: workspace })

it("the demo records the shop, catches a bug with a few tests, and reports unreached code", async () => {
  const { stdout } = await node("scripts/demo.mjs")
  expect(stdout).toMatch(/build verified.*Recorded 25 footprints/)
  expect(stdout).toMatch(/\n[2-9] of 25 tests selected/)
  expect(stdout).toMatch(
    /server\/coupons.ts: ran applyCoupon[\s\S]*FAIL[\s\S]*server\/orders.ts:\d+ +cancelOrder[\s\S]*PASS/
  )
}, 300_000)

it("goes from a recording to a verdict, and is never green on a build that lacks the change", async () => {
  const app = await calculator()
  const recorded = await app.vera("test --json")
  expect(Schema.decodeUnknownSync(Report)(recorded.report)).toMatchObject({
    exitCode: 0,
    recorded: 2,
    warnings: [],
    app: { build: "verified" }
  })
  expect(app.git("status", "--porcelain")).toBe("")
  expect((await app.vera("affected src/maths.js")).stdout).toContain("2 of 2 tests affected")

  app.edit("src/maths.js", "0 - n", "-n")
  const unreached = await app.vera("check --run")
  expect(unreached).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/untested\n +src\/maths.js:7 +negate[\s\S]*No test was run/)
  })
  expect((await node("examples/review-notes/review-notes.mjs", app.root)).stdout).toContain(
    "No test reaches `` negate ``"
  )

  app.edit("src/maths.js", "a + b", "a - b")
  const stale = await app.vera("check --run --json")
  expect(stale).toMatchObject({
    code: 2,
    report: { recorded: 0, app: { build: "stale" }, exitReason: expect.stringContaining("src/maths.js") }
  })
  await app.build()
  const failed = await app.vera("check --run --shadow --json")
  expect([failed.code, names(failed.report), failed.report.missed]).toEqual([3, ["adds"], []])
  expect(statuses(failed.report)).toEqual({ adds: "failed", doubles: "passed" })

  // The failure is remembered until the test passes again.
  app.reset()
  await app.build()
  const mended = await app.vera("check --run --local --json")
  expect(mended).toMatchObject({
    code: 0,
    report: { changes: [], tests: [{ name: "adds", reasons: [{ kind: "failed" }] }] }
  })
  expect((await app.vera("check --json")).report).toMatchObject({ tests: [], footprints: { fresh: 2 } })

  // A style sheet is in no source map, and the date of the build gives it away.
  app.edit("src/style.css", "color: navy", "display: none")
  expect(await app.vera("check --run --json")).toMatchObject({
    code: 2,
    report: { exitReason: expect.stringContaining("src/style.css") }
  })
})

it("a selected test that does not run is exit 2, unless its own spec skips it", async () => {
  const app = await calculator()
  app.write({ "e2e/later.spec.js": app.spec('test.skip("later", () => {})') })
  expect(await app.vera("test adds --timeout 0.1 --json")).toMatchObject({
    code: 2,
    report: { results: [{ status: "cancelled" }], exitReason: expect.stringContaining("--timeout") }
  })
  const skipped = await app.vera("test later")
  expect(skipped).toMatchObject({ code: 0, stdout: expect.stringMatching(/skipped +e2e\/later.spec.js › later/) })

  const filtered = await app.vera("check --run --json -- --grep adds")
  expect([filtered.code, statuses(filtered.report)]).toEqual([
    2,
    { adds: "passed", doubles: "cancelled", later: "cancelled" }
  ])

  app.commit()
  app.edit("src/maths.js", "a + b", "b + a")
  expect(names((await app.vera("check --json")).report)).toEqual(["adds", "doubles"])
  app.reset()

  app.edit("e2e/add.spec.js", 'test("adds"', 'test.only("adds"')
  expect(await app.vera("test --json")).toMatchObject({
    code: 2,
    report: { exitReason: expect.stringContaining("e2e/add.spec.js:2 is marked .only") }
  })
})

it("runs every config of a monorepo, and its shards' maps travel to another clone", async () => {
  const app = await calculator(
    {
      "tools/playwright.config.js": "module.exports = { reporter: 'line' }",
      "tools/sum.spec.js": 'const { test } = require("@playwright/test")\ntest("sums", () => {})\n'
    },
    { folder: "apps/web" }
  )
  const shards = [await app.vera("test e2e/ --json"), await app.vera("test sums --json")]
  expect(shards.map(({ report }) => statuses(report))).toEqual([
    { adds: "passed", doubles: "passed" },
    { sums: "passed" }
  ])
  expect((await app.vera("map export all.map --json")).report).toMatchObject({ tests: 3 })
  expect((await app.vera("map merge all.map all.map --out merged.map --json")).report).toMatchObject({ footprints: 3 })
  expect((await app.vera("map merge all.map --out all.map")).code).toBe(0)
  expect((await app.vera("map export tools/sum.spec.js --json")).report).toMatchObject({ code: "usage" })

  app.git("clone", "-q", ".", "clone")
  const inClone = (args) => veraIn(join(app.root, "clone/tools"), args.split(" "))
  expect(await inClone("map pull sum.spec.js --json")).toMatchObject({ code: 1, report: { code: "map_invalid" } })
  const { port } = await listenOn((_, response) => response.end(readFileSync(join(app.root, "merged.map"))))
  expect((await inClone(`map pull http://127.0.0.1:${port}/main.map`)).code).toBe(0)
  app.edit("clone/apps/web/src/maths.js", "n * 2", "n + n")
  expect(names((await inClone("check --json")).report)).toEqual(["doubles"])
})

it("an environment's versionUrl shows a deployment that lacks the change", async () => {
  let version = ""
  const { port } = await listenOn((_, response) => response.end(JSON.stringify({ commit: version })))
  const app = repository({
    "server/app.rb": "puts 1",
    ".vera/tests/answers.json": [{ action: "http", url: "/" }],
    ".vera/config.json": { environments: { preview: { baseUrl: `http://127.0.0.1:${port}`, versionUrl: "/version" } } }
  })
  const test = () => veraIn(app.root, ["test", "--json"])
  version = app.git("rev-parse", "--short", "HEAD")
  app.write({ "README.md": "Docs need no deployment." })
  expect(await test()).toMatchObject({ code: 0, report: { app: { build: "verified" } } })
  app.write({ "server/app.rb": "puts 2" })
  app.commit()
  expect(await test()).toMatchObject({
    code: 2,
    report: { exitReason: expect.stringMatching(/server\/app.rb.*versionUrl/) }
  })
})
