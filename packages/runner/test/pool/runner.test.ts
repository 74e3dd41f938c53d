import { execFile, execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { request as forward } from "node:http"
import { join } from "node:path"
import { promisify } from "node:util"
import type { Step } from "@vera/core/steps"
import { createRunner, killGroup, type Runner } from "@vera/runner"
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest"
import { listenOn, makeProject } from "../project.ts"

const hits = new Map<string, number>()
const { root } = makeProject()
let baseUrl = ""
let hasKilled = false
let runner: Runner
const options = () => ({ baseUrl, evidence: "never" as const, artifactsDir: root })

beforeAll(async () => {
  const { port } = await listenOn(({ url = "" }, response) => {
    hits.set(url, (hits.get(url) ?? 0) + 1)
    if (url === "/killed" && !hasKilled) response.statusCode = 404
    response.setHeader("content-type", "text/html").end(`<h1>Visit ${hits.get(url)}</h1>`)
  })
  baseUrl = `http://127.0.0.1:${port}`
  runner = createRunner({ ...options(), workers: 2, retries: 1 })
})
afterAll(() => runner.close())

const goto = (url: string): Step => ({ action: "goto", url })
const get = (url: string): Step => ({ action: "http", url })
const visit = (number: number, timeoutMs = 50): Step => ({
  action: "expect",
  target: { css: "h1" },
  text: `Visit ${number}`,
  timeoutMs
})
const forever: Step = { action: "wait", ms: 60_000 }
const reached = (url: string) => expect.poll(() => hits.has(url), { timeout: 60_000, interval: 10 }).toBe(true)

/** The browsers that a process has launched. */
const browsersOf = (parent: number | undefined) =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, ppid, ...args]) => Number(ppid) === parent && args.some((it) => it.startsWith("--vera-browser")))
    .map(([pid]) => Number(pid))
const isRunning = (pid: number) =>
  execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" }).match(new RegExp(`^\\s*${pid} +[^Z ]`, "m")) !==
  null

describe("retries", () => {
  test("a pass on retry is flaky, and keeps the failure", async () => {
    const run = await runner.run([goto("/flaky"), visit(2)])
    expect(run).toMatchObject({ status: "flaky", attempts: [{ failure: { seen: '"Visit 1"' } }, { steps: [{}, {}] }] })
  })

  test("a mutating test is run again only if it asks to be", async () => {
    const steps = (url: string) => [{ ...get(url), expect: { text: { contains: "Visit 2" } } }]
    const [quiet, asking] = await Promise.all([
      runner.run({ name: "pays", tags: ["mutating"], steps: steps("/pay") }),
      runner.run({ name: "pays again", tags: ["mutating"], retries: 1, steps: steps("/repay") })
    ])
    expect([quiet.status, hits.get("/pay"), asking.status]).toEqual(["failed", 1, "flaky"])
  })

  test("a test that is skipped or cannot run does nothing, and says why", async () => {
    expect(await runner.run({ name: "later", skip: "not built", steps: [get("/skipped")] })).toMatchObject({
      status: "skipped",
      message: "not built"
    })
    expect(await runner.run([get("/skipped"), get("/{{nothing}}")])).toMatchObject({
      status: "error",
      code: "variable_missing",
      attempts: []
    })
    expect(await runner.run([get("/skipped")], { role: "ghost" })).toMatchObject({
      status: "error",
      code: "role_not_found"
    })
    expect(hits.has("/skipped")).toBe(false)
  })
})

describe("bad input", () => {
  test("a wrong step is named, with the nearest right one", async () => {
    const run = runner.run([{ action: "clik", target: { text: "Pay" } } as never])
    await expect(run).rejects.toMatchObject({ code: "steps_invalid", message: expect.stringContaining('"click"') })
  })

  test.each([{ workers: 0 }, { baseUrl: "localhost:3000" }, { retries: -1 }, { proxy: "nowhere" }])(
    "the option %j is refused",
    async (given) => {
      const own = createRunner(given)
      const [name = ""] = Object.keys(given)
      await expect(own.run([get(baseUrl)])).rejects.toMatchObject({
        code: "usage",
        message: expect.stringContaining(name)
      })
      await own.close()
      await expect(own.run([get(baseUrl)])).rejects.toThrow("closed")
    }
  )
})

describe("what goes wrong costs one test", () => {
  test("a hung page times out, and the next test passes", async () => {
    const hang: Step = { action: "script", code: "for (;;);", timeoutMs: 100 }
    const hung = await runner.run({ name: "hangs", retries: 0, timeoutMs: 20_000, steps: [goto("/hang"), hang] })
    expect(hung).toMatchObject({ status: "failed" })
    const after = await Promise.all(["/a", "/b"].map((url) => runner.run([goto(url), visit(1)])))
    expect(after.map((it) => it.status)).toEqual(["passed", "passed"])
  })

  test.skipIf(process.platform === "win32")("a browser that dies fails only the test that it was running", async () => {
    const isKilled: Step = {
      action: "script",
      code: "return (await fetch('/killed')).ok",
      expect: true,
      timeoutMs: 60_000
    }
    const untilSeen = (url: string) => [goto(url), isKilled, visit(1)]
    const runs = ["/first", "/second"].map((url) => runner.run({ name: url, retries: 0, steps: untilSeen(url) }))
    await Promise.all([reached("/first"), reached("/second")])
    killGroup(browsersOf(process.pid)[0] ?? Number.NaN)
    hasKilled = true
    const outcomes = (await Promise.all(runs)).map((it) => it.attempts[0]?.failure?.kind ?? it.status)
    expect(outcomes.sort()).toEqual(["crash", "passed"])

    for (const pid of browsersOf(process.pid)) killGroup(pid)
    const after = await Promise.all(
      ["/c", "/d"].map((url) => runner.run({ name: url, retries: 0, steps: [goto(url)] }))
    )
    expect(after.map((it) => it.status)).toEqual(["passed", "passed"])
  })
})

describe("cancellation", () => {
  test("a cancelled test cleans up, and one that is waiting never starts", async () => {
    const stop = new AbortController()
    const run = (name: string) =>
      runner.run(
        { name, steps: [get(`/${name}`), forever], cleanup: [get(`/${name}/cleanup`)] },
        { signal: stop.signal }
      )
    const runs = ["one", "two", "three"].map(run)
    await Promise.all([reached("/one"), reached("/two")])
    stop.abort()
    expect((await Promise.all(runs)).map((it) => [it.status, it.attempts.length])).toEqual([
      ["cancelled", 1],
      ["cancelled", 1],
      ["cancelled", 0]
    ])
    expect([...hits.keys()].filter((url) => /cleanup|three/.test(url)).sort()).toEqual(["/one/cleanup", "/two/cleanup"])
  })
})

describe.concurrent("a runner of its own", () => {
  test("closing cancels a test, and does not wait for a clean-up that never ends", async ({ expect }) => {
    const own = createRunner(options())
    const running = own.run({
      name: "stuck",
      steps: [get("/stuck"), forever],
      cleanup: [get("/stuck/cleanup"), forever]
    })
    await reached("/stuck")
    const startedAtMs = Date.now()
    await own.close()
    expect([(await running).status, hits.get("/stuck/cleanup")]).toEqual(["cancelled", 1])
    expect(Date.now() - startedAtMs).toBeLessThan(20_000)
  })

  const program = (body: string) => [
    "--input-type=module",
    "-e",
    `import { createRunner } from "@vera/runner"; const runner = createRunner(${JSON.stringify(options())}); ${body}`
  ]

  test("a test of HTTP steps does not load Playwright", async ({ expect }) => {
    const body = `const { status } = await runner.run([{ action: "http", url: "/" }])
      const { cache } = (await import("node:module")).createRequire(process.cwd() + "/")
      console.log(status, Object.keys(cache).some((path) => path.includes("playwright")))`
    const { stdout } = await promisify(execFile)(process.execPath, program(body), {
      cwd: root,
      env: { ...process.env, FORCE_COLOR: "0" }
    })
    expect(stdout.trim()).toBe("passed false")
  })

  test.skipIf(process.platform === "win32")(
    "signals stay the program's own, and no browser outlives it",
    async ({ expect }) => {
      const body = `const run = async () => process.stdout.write((await runner.run([{ action: "goto", url: "/" }])).status)
      process.on("SIGINT", run); await run()`
      const child = spawn(process.execPath, program(body), { cwd: root, stdio: ["ignore", "pipe", "inherit"] })
      try {
        expect(`${await once(child.stdout, "data")}`).toBe("passed")
        const browsers = browsersOf(child.pid)
        child.kill("SIGINT")
        expect(`${await once(child.stdout, "data")}`).toBe("passed")
        expect([browsers.length, browsersOf(child.pid)]).toEqual([1, browsers])
        child.kill("SIGKILL")
        await expect.poll(() => browsers.some(isRunning), { timeout: 30_000 }).toBe(false)
      } finally {
        child.kill("SIGKILL")
      }
    }
  )
})

test("a proxy gets all traffic, to loopback too, and closing ends the browser", async () => {
  const seen: Array<string> = []
  const proxy = await listenOn((request, response) => {
    seen.push(`${request.url}`)
    if (!request.url?.startsWith(baseUrl)) return void response.writeHead(403).end()
    request.pipe(forward(request.url, (answer) => answer.pipe(response.writeHead(200, answer.headers))))
  })
  proxy.server.on("connect", (request, socket) => {
    seen.push(`tunnel ${request.url}`)
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")
  })
  const before = process.platform === "win32" ? [] : browsersOf(process.pid)
  const own = createRunner({ ...options(), proxy: `http://127.0.0.1:${proxy.port}` })
  const socket = `await new Promise((done) => (new WebSocket("ws://" + location.host).onclose = done))`
  const run = await own.run([goto("/proxied"), { action: "script", code: `await fetch("/fetched"); ${socket}` }])
  await own.close()
  expect(run.status).toBe("passed")
  expect(seen).toEqual([`${baseUrl}/proxied`, `${baseUrl}/fetched`, `tunnel ${new URL(baseUrl).host}`])
  if (process.platform !== "win32") expect(browsersOf(process.pid)).toEqual(before)
})

test("a test's emulation is laid over the environment's", async () => {
  const own = createRunner({
    ...options(),
    workers: 1,
    environment: { emulate: { device: "Pixel 7", locale: "de-DE" } }
  })
  const code = "return [screen.width, navigator.maxTouchPoints > 0, navigator.language, new Date(0).getHours()]"
  const steps: Array<Step> = [goto("/"), { action: "script", code, as: "seen" }]
  const run = await own.run({ name: "in Tokyo", emulate: { timezone: "Asia/Tokyo" }, steps })
  await own.close()
  expect(run.values).toEqual({ seen: [412, true, "de-DE", 9] })
})

test.skipIf(process.platform === "win32")("a browser gets none of the process's secret variables", async () => {
  const [wrapper, seen] = ["browser.sh", "seen.txt"].map((name) => join(root, name))
  writeFileSync(wrapper, `#!/bin/sh\nenv > "${seen}"\nexit 1\n`, { mode: 0o755 })
  const variables = { VERA_VAULT_KEY: "hush-hush-1", DATABASE_URL: "postgres://vera:hush-hush-2@db/vera", TZ: "UTC" }
  for (const [name, value] of Object.entries({ ...variables, VERA_BROWSER: wrapper })) vi.stubEnv(name, value)
  const own = createRunner(options())
  await own.run([goto("/")]).finally(() => own.close().finally(vi.unstubAllEnvs))
  expect(readFileSync(seen, "utf8")).toContain("TZ=UTC")
  expect(readFileSync(seen, "utf8")).not.toContain("hush-hush")
})
