import { WarmPlaywrightExecutor } from "@vera/runner"
import * as Effect from "effect/Effect"
import { it } from "vitest"
import { config, freePort, makeProject, marks, observe, spec, unlisted } from "./project.ts"

const answers = (url: string) =>
  fetch(url).then(
    () => true,
    () => false
  )

const main = (name: string) =>
  `const mark = (it) => it\nconst go = () => {\n  return mark("${name}")\n}\ndocument.title = go()`
const expecting = (text: string) =>
  spec(`test("shows", async ({ page }) => {
    await page.goto("/")
    expect(await page.title()).toBe("${text}")
    expect(process.env.FROM_SETUP).toBe("yes")
  })`)
const setup = { "setup.js": `module.exports = () => { process.env.FROM_SETUP = "yes" }` }

it.concurrent("holds a dev server between jobs, still sees every edit, and stops it with the scope", async ({
  expect
}) => {
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const project = makeProject({
    ...setup,
    "package.json": JSON.stringify({ scripts: { dev: `vite --host 127.0.0.1 --port ${port}` } }),
    "vite.config.mjs": `import { title } from "./title.mjs"\nexport default { cacheDir: "dist", define: { TITLE: JSON.stringify(title) } }`,
    "title.mjs": `export const title = "before"`,
    "index.html": `<script type="module" src="/main.js"></script>`,
    "main.js": main("one"),
    "a.spec.js": expecting("one"),
    "playwright.config.js": config({
      globalSetup: "./setup.js",
      use: { baseURL: url },
      webServer: { command: "npm run dev", url }
    })
  })
  const job = await project.job({ only: ["shows"] })
  const held = Effect.promise(() => expect.poll(() => answers(url), { timeout: 60_000 }).toBe(true))

  const session = Effect.gen(function* () {
    expect(marks((yield* observe(job)).recording("shows"))).toEqual(["one"])
    yield* held
    project.write({ "main.js": main("two"), "a.spec.js": expecting("two") })
    expect(marks((yield* observe(job)).recording("shows"))).toEqual(["two"])
    yield* held
    project.write({
      "main.js": "document.title = TITLE",
      "title.mjs": `export const title = "after"`,
      "a.spec.js": expecting("after")
    })
    expect((yield* observe(job)).statuses).toEqual({ shows: "passed" })
    yield* held
  })
  await Effect.runPromise(Effect.provide(session, WarmPlaywrightExecutor))
  await expect.poll(() => answers(url), { timeout: 30_000 }).toBe(false)
})

it.concurrent("has a browser ready for the next job, unless that job launches another kind", async ({ expect }) => {
  const launching = (agent: string) => ({
    "a.spec.js": spec(`test.use({ launchOptions: { args: ["--enable-automation", "--user-agent=${agent}"] } })
    test("tells", async ({ browser, page }) => {
      const { arguments: args } = await (await browser.newBrowserCDPSession()).send("Browser.getBrowserCommandLine")
      const isEarly = !args.join().includes("playwright_chromiumdev_profile")
      console.log("SEEN", await page.evaluate(() => navigator.userAgent), isEarly ? "early" : "late")
    })`)
  })
  const project = makeProject({ "playwright.config.js": config({}), ...launching("one") })
  const job = await project.job({ suite: unlisted })
  const seen = Effect.map(observe(job), ({ output }) => /SEEN (\w+ \w+)/.exec(output)?.[1] ?? output)
  const session = Effect.gen(function* () {
    expect([yield* seen, yield* seen]).toEqual(["one late", "one early"])
    project.write(launching("two"))
    expect(yield* seen).toBe("two late")
  })
  await Effect.runPromise(Effect.provide(session, WarmPlaywrightExecutor))
})

it.concurrent("starts a server of the repository's own code only when its job comes", async ({ expect }) => {
  const port = await freePort()
  const server = (title: string) =>
    `require("http").createServer((_, to) => to.setHeader("content-type", "text/html").end("<title>${title}</title>")).listen(${port})`
  const project = makeProject({
    ...setup,
    "server.js": server("one"),
    "a.spec.js": expecting("one"),
    "playwright.config.js": config({ globalSetup: "./setup.js", webServer: { command: "node server.js", port } })
  })
  const job = await project.job({ suite: unlisted })
  const session = Effect.gen(function* () {
    expect((yield* observe(job)).statuses).toEqual({ shows: "passed" })
    project.write({ "server.js": server("two"), "a.spec.js": expecting("two") })
    expect((yield* observe(job)).statuses).toEqual({ shows: "passed" })
  })
  await Effect.runPromise(Effect.provide(session, WarmPlaywrightExecutor))
})
