import { spawn } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { stripVTControlCharacters } from "node:util"
import { Executor } from "@vera/core"
import { PlaywrightExecutor } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { describe, expect, it } from "vitest"
import { config, freePort, makeProject, spec, titleOf, unlisted } from "./project.ts"

const passing = { "a.spec.js": spec(`test("passes", () => {})`) }

const isAlive = (pid: number) => {
  try {
    // A zombie, which a container's first process may never reap, is dead.
    return (
      process.kill(pid, 0) && !(process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
    )
  } catch {
    return false
  }
}

describe.concurrent("statuses", () => {
  it("tell a skip by the spec from a test that did not get to run", async () => {
    const run = await makeProject({
      "playwright.config.js": config({
        reporter: [["html", { open: "always" }]],
        projects: [
          { name: "main", testMatch: "a.spec.js" },
          { name: "setup", testMatch: "setup.js" },
          { name: "dependent", testMatch: "dependent.js", dependencies: ["setup"] }
        ]
      }),
      "setup.js": spec(`test("broken setup", () => { throw new Error("no") })`),
      "dependent.js": spec(`test("after broken setup", () => {})`),
      "a.spec.js": spec(`
        test.skip("static skip", () => {})
        test("late skip", () => test.skip(true, "not today"))
        test("expected failure", () => { test.fail(); throw new Error("as planned") })
        test("unexpected pass", () => { test.fail() })
        test.describe.serial("serial", () => {
          test.describe.configure({ retries: 1 })
          test("before flake", () => {})
          test("flake", ({}, info) => expect(info.retry).toBe(1))
          test("failure", () => expect(1).toBe(2))
          test("after failure", () => {})
        })
        test.describe("hook", () => {
          test.beforeAll(() => { throw new Error("hook broke") })
          test("with hook", () => {})
          test("after hook", () => {})
        })`)
    }).run({ suite: unlisted })
    expect(run.statuses).toEqual({
      "static skip": "skipped",
      "late skip": "skipped",
      "expected failure": "passed",
      "unexpected pass": "failed",
      "before flake": "passed",
      flake: "flaky",
      failure: "failed",
      "after failure": "cancelled",
      "with hook": "failed",
      "after hook": "cancelled",
      "broken setup": "failed",
      "after broken setup": "cancelled"
    })
    expect(run.events[0]?._tag).toBe("Planned")
    expect(run.of("Finished")).toHaveLength(12)
    expect(run.outcomes["late skip"]?.message).toBe("not today")
    expect(run.outcomes.failure?.message).toContain("Expected: 2")
    expect(stripVTControlCharacters(run.output)).toMatch(/> +\d+ \|.*test\("failure"/)
    expect(run.problems).toEqual([])
  })

  it("are errors with the fix when a browser or ffmpeg is missing", async () => {
    const project = makeProject({
      "playwright.config.js": config({
        projects: [
          { name: "firefox", testMatch: "a.js", use: { browserName: "firefox" } },
          { name: "video", testMatch: "b.js", use: { video: "on" } }
        ]
      }),
      "a.js": spec(`test.fail("in firefox", ({ page }) => {})`),
      "b.js": spec(`test("on video", ({ page }) => {})`)
    })
    const { chromium } = await import("@playwright/test")
    const own = existsSync(chromium.executablePath()) ? { VERA_BROWSER: chromium.executablePath() } : {}
    const run = await project.run({
      suite: unlisted,
      environment: { variables: { ...own, PLAYWRIGHT_BROWSERS_PATH: project.root } }
    })
    expect(run.outcomes).toMatchObject({
      "in firefox": { status: "error", message: expect.stringContaining("playwright install firefox") },
      "on video": { status: "error", message: expect.stringContaining("playwright install ffmpeg") }
    })
  })
})

it("runs exactly the selected tests, in order, from their own files, with their setup and teardown", async () => {
  const odd = ` a › b (.*) "$x" `
  const project = makeProject({
    "package.json": `{ "type": "module" }`,
    "playwright.config.ts": `export default { workers: 1, fullyParallel: true, projects: [
      { name: "setup", testMatch: "setup.ts", teardown: "teardown" }, { name: "teardown", testMatch: "teardown.ts" },
      { name: "main", dependencies: ["setup"] }] }`,
    "setup.ts": `import { test } from "@playwright/test"\ntest("log in", () => {})\ntest("seed", () => {})`,
    "teardown.ts": `import { test } from "@playwright/test"\ntest("clean", () => {})`,
    "declare.ts": `import { test } from "@playwright/test"\nexport const declare = (title: string) => test(title, () => {})`,
    "a [1].spec.ts": `import { declare } from "./declare.ts"\nfor (const title of ["a1", "a2", "a10", ${JSON.stringify(odd)}]) declare(title)`,
    "b.spec.ts": `import { test } from "@playwright/test"\ntest("b1", () => {})`,
    "c.spec.ts": `import { test } from "@playwright/test"\nconsole.log("loaded c")\ntest("c1", () => {})`
  })
  const started = (run: { events: ReadonlyArray<{ _tag: string; id?: string }> }) =>
    run.events.flatMap(({ _tag, id = "" }) => (_tag === "Started" ? titleOf({ id }) : []))

  const suite = await project.list()
  const [run, seeded, filtered] = await Promise.all([
    project.run({ suite, only: [odd, "b1", "a1"], args: ["--reporter", "dot", "--output=results/1"] }),
    project.run({ suite, only: ["seed"], args: ["--output=results/2"] }),
    project.run({ suite, only: ["a1", "b1"], args: ["b.spec", "--repeat-each=2", "--no-deps", "--output=results/3"] })
  ])
  expect(started(run)).toEqual(["log in", "seed", odd.replace("›", "\\›"), "b1", "a1", "clean"])
  expect(run.output).not.toContain("loaded c")
  expect(started(seeded)).toEqual(["seed", "clean"])
  expect(filtered.of("Planned")[0]?.tests.map(titleOf)).toEqual(["b1"])
  expect(filtered.of("Finished")).toHaveLength(1)
})

describe.concurrent("trouble outside the tests", () => {
  it.each([
    ["global set-up", { globalSetup: "./hook.js" }, `module.exports = () => { throw new Error("no seed") }`, /no seed/],
    [
      "global teardown",
      { globalTeardown: "./hook.js" },
      `module.exports = () => { throw new Error("stuck") }`,
      /stuck/
    ],
    [
      "a reporter",
      { reporter: "./hook.js" },
      `module.exports = class { onEnd() { return { status: "failed" } } }`,
      /code 1/
    ],
    [
      "a kill",
      { reporter: "./hook.js" },
      `module.exports = class { onTestBegin() { process.kill(process.pid, 9) } }`,
      /before the run was over/
    ]
  ])("is a problem: %s", async (_, settings, hook, message) => {
    const run = await makeProject({ ...passing, "hook.js": hook, "playwright.config.js": config(settings) }).run({
      suite: unlisted
    })
    expect(run.events[0]?._tag).toBe("Planned")
    expect(run.problems).toEqual([expect.stringMatching(message)])
  })

  const dying = { command: `node -e "throw new Error('no database')"`, port: 1 }
  it.each([
    ["playwright_config_invalid", { "playwright.config.js": `throw new Error("bad config")` }, {}, /bad config/],
    ["app_did_not_start", { "playwright.config.js": config({ webServer: dying }) }, {}, /no database/],
    ["app_did_not_start", {}, { environment: { start: dying.command, baseUrl: "http://127.0.0.1:1" } }, /no database/],
    ["usage", {}, { args: ["--no-such-flag"] }, /--no-such-flag/],
    ["no_tests", {}, { args: ["--grep=nothing"] }, /no tests/],
    [
      "browser_missing",
      { "a.spec.js": spec(`test("page", ({ page }) => {})`) },
      { environment: { variables: { VERA_BROWSER: "no-such-browser" } } },
      /VERA_BROWSER/
    ]
  ])("stops the job with %s", async (code, files, given, message) => {
    const project = makeProject({ ...passing, "playwright.config.js": config({}), ...files })
    const { error } = await project.run({ suite: unlisted, ...given })
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) })
    expect(error?.message).not.toMatch(/\n\s+at /)
  })
})

const server = (port: number) => `require("fs").writeFileSync("server.pid", String(process.pid))
  require("http").createServer((_, response) => response.setHeader("content-type", "text/html").end("<p>" + process.env.GREETING + " " + process.env.PIN)).listen(${port})`

it("commands find the project's programs without npx", async () => {
  const port = await freePort()
  const project = makeProject({
    "server.js": server(port),
    "playwright.config.js": config({}),
    "a.spec.js": spec(`test("runs one", () => void require("child_process").execSync("esbuild --version"))`)
  })
  const variables = { PATH: `${process.env.PATH}`.replace(/[^:]*node_modules[^:]*:/g, "") }
  const environment = { baseUrl: `http://localhost:${port}`, start: "esbuild --version && node server.js", variables }
  expect((await project.run({ suite: unlisted, environment })).statuses).toEqual({ "runs one": "passed" })
})

it("starts the environment's app, points every project at it, masks its secrets and stops it", async () => {
  const port = await freePort()
  const project = makeProject({
    "server.js": server(port),
    "playwright.config.js": config({ projects: [{ name: "one", use: { baseURL: "http://localhost:1" } }] }),
    "a.spec.js": spec(`
      test("greets", async ({ page }) => {
        await page.goto("/" + encodeURIComponent(process.env.PIN))
        await expect(page.locator("p")).toContainText("hello")
      })
      test("leaks", () => {
        console.log(encodeURIComponent(process.env.PIN), btoa("user:" + process.env.PIN), process.env.API_TOKEN)
        expect(process.env.PIN).toBe("open-Sesame/43")
      })
      test("logs its request", async ({ request }) => {
        const headers = { cookie: "theme=dark; shop=" + "crumb".repeat(2), "x-api-key": "knock".repeat(2) }
        await expect(await request.get("/", { headers })).not.toBeOK()
      })`)
  })
  const variables = { GREETING: "hello", PIN: "open-Sesame/42", API_TOKEN: "guessed-by-name" }
  const environment = { baseUrl: `http://localhost:${port}`, start: "node server.js", variables, secrets: ["PIN"] }
  const run = await project.run({ suite: unlisted, environment, artifactsDir: join(project.root, "shared") })
  expect(run.statuses).toEqual({ greets: "passed", leaks: "failed", "logs its request": "failed" })
  // A mask may hide a message or a route by which the test should be selected.
  const gaps = [{ kind: "masked", subject: "" }]
  expect(run.recording("greets")).toMatchObject({ texts: { seen: ["hello ***"], gaps }, styleHooks: { gaps: [] } })
  const shared = run.of("Finished").flatMap(({ artifacts = [] }) => artifacts.map(({ path }) => readFileSync(path)))
  const everything = run.output + JSON.stringify(run.events) + shared.join()
  for (const text of [run.output, run.outcomes["logs its request"]?.message]) expect(text).toContain("shop=***")
  expect(everything).not.toMatch(/crumbcrumb|knockknock/)
  for (const form of ["Sesame/42", "Sesame%2F42", btoa("user:open-Sesame/42").slice(8, -3), "guessed-by-name"])
    expect(everything).not.toContain(form)
  expect(isAlive(Number(readFileSync(join(project.root, "server.pid"))))).toBe(false)
})

describe("no browser, worker or server is left", () => {
  const hanging = async () => {
    const [port, appPort] = [await freePort(), await freePort()]
    const project = makeProject({
      "server.js": server(port),
      "app.js": server(appPort).replace("server.pid", "app.pid"),
      "playwright.config.js": config({ timeout: 0, webServer: { command: "node server.js", port } }),
      "a.spec.js": spec(`test("hangs", async ({ browser }) => {
        const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo")
        const pids = [process.ppid, process.pid, processInfo.find((it) => it.type === "browser").id]
        require("fs").writeFileSync("run.pid", pids.join())
        await new Promise(() => {})
      })`)
    })
    const environment = { start: "node app.js", baseUrl: `http://localhost:${appPort}` }
    const read = (name: string) =>
      readFileSync(join(project.root, `${name}.pid`), "utf8")
        .split(",")
        .map(Number)
    const pids = async () => {
      await expect.poll(() => read("run").length, { timeout: 60_000 }).toBe(3)
      return ["run", "server", "app"].flatMap(read)
    }
    return { job: await project.job({ suite: unlisted, environment }), pids }
  }
  const expectGone = (pids: Array<number>) => expect.poll(() => pids.filter(isAlive), { timeout: 30_000 }).toEqual([])

  it("after the stream is interrupted", async () => {
    const { job, pids } = await hanging()
    const running = Effect.flatMap(Executor, (executor) => Stream.runDrain(executor.run(job)))
    const started = Effect.raceFirst(Effect.zipRight(running, Effect.succeed([])), Effect.promise(pids))
    const seen = await Effect.runPromise(Effect.provide(started, PlaywrightExecutor))
    expect(seen).toHaveLength(5)
    await expectGone(seen)
  })

  it.each(["Vera", "Playwright"])("after %s is killed", async (victim) => {
    const { job, pids } = await hanging()
    const script = `import { Effect, Stream } from "effect"
      import { Executor } from "@vera/core"
      import { PlaywrightExecutor } from "@vera/runner"
      const job = { ...${JSON.stringify(job)}, files: new Set(), onOutput() {} }
      await Effect.runPromise(Effect.provide(Effect.flatMap(Executor, (it) => Stream.runDrain(it.run(job))), PlaywrightExecutor))`
    const vera = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: job.root, stdio: "ignore" })
    const seen = await pids()
    process.kill((victim === "Vera" ? vera.pid : seen[0]) as number, "SIGKILL")
    await expectGone(seen)
  })
})
