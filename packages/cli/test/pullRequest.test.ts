import { execFile } from "node:child_process"
import { readdirSync, rmSync, symlinkSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { promisify } from "node:util"
import { describe, expect, it, onTestFinished } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { workspace } from "../../runner/test/project.ts"
import { statuses, veraIn } from "./app.ts"
import { github } from "./github.ts"

it("walks a branch from a red comment to a green one, and on to a release", { timeout: 240_000 }, async () => {
  const api = await github()
  const headings = []
  api.intercept = (method, _, usual) => {
    const answer = usual()
    if (method !== "GET") headings.push(api.comments.map(({ body }) => body.split("\n")[1]))
    return answer
  }
  const job = api.job()
  const walk = join(workspace, "examples/pull-request/walk.mjs")
  const { stdout } = await promisify(execFile)(process.execPath, [walk], { env: { ...process.env, ...job.env } })
  expect(stdout.match(/(?<=^exit )\d/gm).join()).toBe("0,3,3,0,0,2,0")
  expect(headings).toEqual([["## ❌ Vera: 1 test failed."], ["## ✅ Vera: 1 test passed."]])
  expect(stdout).toMatch(/^::error file=.vera\/tests\/coupon.yaml,line=5,title=A coupon takes off ten::/m)
  expect(stdout).toMatch(/^Ship: 2 tests passed/m)
  expect(job.summary()).toContain("Skipped 1 that the change does not reach")
})

/** A repository of tests that each ask a server for one path. Paths in `broken` answer 500. */
const pings = async (names, files = {}) => {
  const broken = new Set()
  const server = createServer(({ url }, response) => response.writeHead(broken.has(url.slice(1)) ? 500 : 200).end())
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  onTestFinished(() => server.close().closeAllConnections())
  const tests = names.map((name) => [
    `.vera/tests/${name}.json`,
    { name, steps: [{ action: "http", url: `/${name}` }] }
  ])
  const repo = repository({
    ".vera/config.json": { environments: { local: { baseUrl: `http://127.0.0.1:${server.address().port}` } } },
    ...Object.fromEntries(tests),
    ...files
  })
  const vera = (args) => veraIn(repo.root, args.split(" "), { GITHUB_ACTIONS: "" })
  const save = async (file, args) => {
    const { stdout, report } = await vera(`${args} --json`)
    repo.write({ [file]: stdout })
    return report
  }
  return { ...repo, broken, vera, save }
}

describe("shards", () => {
  it("run each test once, though each changes the map, and a missing or empty one is exit 2", async () => {
    const { vera, save, write } = await pings(["a", "b", "c"])
    const first = await save("out/1.json", "check --run --shard 1/2")
    expect(await vera("report out")).toMatchObject({ code: 2, stdout: expect.stringContaining("shard 2 of 2") })
    const second = await save("out/2.json", "check --run --shard 2/2")
    expect([...first.results, ...second.results].map((it) => it.name).sort()).toEqual(["a", "b", "c"])
    expect((await vera("report out --json")).report).toMatchObject({ exitCode: 0, exitReason: "3 tests passed." })
    write({ "out/2.json": "" })
    expect(await vera("report out")).toMatchObject({ code: 2, stdout: expect.stringContaining("is empty") })
  })

  it("run a test that the map asks for only after the split was made", async () => {
    const { vera, save, root } = await pings(["a", "b"])
    await vera("test")
    expect((await save("out/1.json", "check --run --shard 1/2")).shard.planned).toEqual([])
    const cache = join(root, ".vera/cache")
    for (const name of readdirSync(cache))
      if (!/^(shards|\.gitignore)$/.test(name)) rmSync(join(cache, name), { recursive: true })
    expect((await save("out/2.json", "check --run --shard 2/2")).results).toHaveLength(2)
  })

  it("take a frozen selection only for the code that it was made for", async () => {
    const { vera, save, write, commit } = await pings(["a"])
    await save("selection.json", "check")
    const { report } = await vera("check --run --selection selection.json --shard 2/2 --json")
    expect(report).toMatchObject({ exitCode: 0, results: [], shard: { planned: [expect.stringContaining("a.json")] } })
    write({ "app.js": "1" })
    commit()
    const refused = await vera("check --run --selection selection.json")
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("other code") })
  })
})

it("does not ship a commit that lacks a file which its tests had", async () => {
  const { vera, write, git } = await pings(["a"], { "locales/en.json": {} })
  git("tag", "v1")
  write({ "locales/fr.json": {} })
  expect(await vera("release-check --base v1")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("uncommitted")
  })
})

it("does not ship with tests that the command line's filters left out", { timeout: 120_000 }, async () => {
  const { vera, git, root } = await pings(["a"], {
    ".gitignore": "node_modules",
    "playwright.config.js": 'module.exports = { projects: [{ name: "desktop" }] }',
    "sum.spec.js": 'require("@playwright/test").test("sums", () => {})'
  })
  symlinkSync(join(workspace, "node_modules"), join(root, "node_modules"), "junction")
  git("tag", "v1")
  await vera("test --only steps")
  const typo = await vera("release-check --base v1 -- --project=destkop")
  expect(typo).toMatchObject({ code: 2, stdout: expect.stringContaining("for 1 of 2 tests") })
  const one = await vera("release-check --base v1 -- --config=playwright.config.js")
  expect(one).toMatchObject({ code: 1, stderr: expect.stringContaining("every suite") })
})

it("ships on no pass against another machine's app that does not show its commit", async () => {
  const { vera, save, write, git, root } = await pings(["a"])
  git("tag", "v1")
  const report = await save("test.json", "test")
  rmSync(join(root, ".vera/cache/runs"), { recursive: true })
  for (const [build, code] of Object.entries({ unverified: 2, verified: 0 })) {
    write({ "test.json": { ...report, app: { urls: ["https://staging.example"], build, detail: "" } } })
    expect(await vera("release-check --base v1 --results test.json")).toMatchObject({ code })
  }
})

describe("quarantine", () => {
  const entry = (test, expires = "2999-01-01") => ({ test, reason: "The sandbox is slow", expires })

  it("still runs a test, excuses its failure until the entry ends, and counts against a release", async () => {
    const { vera, broken, write, read, git } = await pings(["a", "b"], {
      ".vera/quarantine.json": [entry("a"), entry("gone")]
    })
    broken.add("a")
    git("tag", "v1")
    const { report } = await vera("test --json --junit junit.xml")
    expect(report).toMatchObject({ exitCode: 0, exitReason: "1 test passed, 1 failed in quarantine." })
    expect(statuses(report)).toEqual({ a: "failed", b: "passed" })
    expect(report.warnings.join()).toContain('"gone", and there is no such test')
    expect(read("junit.xml")).toMatch(/failures="0".*Failed in quarantine/s)
    const release = await vera("release-check --base v1 --json")
    expect(release.report).toMatchObject({ exitCode: 4, exitReason: expect.stringContaining("1 flaky or quarantined") })

    write({ ".vera/quarantine.json": [entry("a", "2020-02-29")] })
    expect(await vera("check --run")).toMatchObject({ code: 3, stderr: expect.stringContaining("ended on 2020-02-29") })
  })

  it("refuses an entry whose day is ambiguous", async () => {
    const { vera } = await pings(["a"], { ".vera/quarantine.json": [entry("a", "01/02/2999")] })
    expect(await vera("check")).toMatchObject({ code: 1, stderr: expect.stringContaining("must be a day") })
  })
})
