import { join } from "node:path"
import ts from "typescript"
import { beforeAll, describe, expect, it } from "vitest"
import { config, freePort, makeProject, type Run, spec, unlisted, workspace } from "../project.ts"
import { marked, serverMarks } from "./serverMarks.ts"

const bin = (path: string) => `node "${join(workspace, "node_modules", path)}"`

const handlers = `const mark = (name) => name\n${["boot", "used", "unused"].map((name) => marked(name)).join("")}boot()\n`
const listen = `createServer((_, response) => response.end(used())).listen(Number(process.env.PORT), "127.0.0.1")`
const esm = `import { createServer } from "node:http"\n${handlers}${listen}`
const typed = `interface Unused { a: 1 }\n${esm}`
const cjs = (rest: string) => `const { createServer } = require("node:http")\n${handlers}${rest}`
const compiled = ts.transpileModule(typed, {
  fileName: "server.ts",
  compilerOptions: { sourceMap: true, module: ts.ModuleKind.CommonJS }
})

/** Each serves the same three functions. */
const commands = {
  esm: "node esm/server.mjs",
  npm: "npm start",
  tsx: `${bin("tsx/dist/cli.mjs")} tsx/server.mts`,
  "tsx-cjs": `${bin("tsx/dist/cli.mjs")} tsx/server.cts`,
  tsc: "node tsc/dist/server.js",
  cli: "node tools/node_modules/runs-app/cli.mjs cli/server.mjs",
  cluster: "node cluster/server.js",
  "vite-ssr": "node ssr/server.mjs",
  "vite-proxy": `${bin("vite/bin/vite.js")} front`
}

const project = makeProject({
  "package.json": `{ "scripts": { "start": "node npm/server" } }`,
  "esm/server.mjs": esm,
  "npm/server.js": `\uFEFF${cjs(`require("mustache")\n${listen}`).replaceAll("\n", "\r\n")}`,
  "tsx/server.mts": typed,
  "tsx/server.cts": typed,
  "tsc/server.ts": typed,
  "tsc/dist/server.js": compiled.outputText,
  "tsc/dist/server.js.map": compiled.sourceMapText?.replace(`["server.ts"]`, `["../server.ts"]`) ?? "",
  "tools/node_modules/runs-app/cli.mjs": `import { pathToFileURL } from "node:url"\nawait import(pathToFileURL(process.argv[2]))`,
  "cli/server.mjs": esm,
  "cluster/server.js": cjs(
    `const cluster = require("node:cluster")\nif (cluster.isPrimary) [1, 2].forEach(() => cluster.fork())\nelse ${listen}`
  ),
  "ssr/entry.ts": `${handlers}export { used, unused }`,
  "ssr/server.mjs": `import { createServer } from "node:http"
import * as vite from "vite"
const dev = await vite.createServer({ root: "ssr", cacheDir: "dist", server: { middlewareMode: true, ws: false }, appType: "custom" })
createServer(async (_, response) => response.end((await dev.ssrLoadModule("/entry.ts")).used())).listen(process.env.PORT, "127.0.0.1")`,
  "front/index.html": `<script type="module" src="/main.js"></script>`,
  "front/main.js": `import "./style.css"\nwindow.answer = fetch("/api").then((response) => response.text())`,
  "front/style.css": "body { margin: 0 }",
  "front/public/robots.txt": "",
  "front/vite.config.mjs": `export default {
  cacheDir: "dist",
  server: { host: "127.0.0.1", port: Number(process.env.PORT), proxy: { "/api": process.env.API } }
}`
})

describe("servers started in different ways", () => {
  let run: Run

  beforeAll(async () => {
    const ports: Record<string, number> = {}
    for (const name of Object.keys(commands)) ports[name] = await freePort()
    const url = (name: string) => `http://127.0.0.1:${ports[name]}`
    const webServer = Object.entries(commands).map(([name, command]) => ({
      command,
      port: ports[name],
      env: { PORT: `${ports[name]}`, API: url("esm") }
    }))
    const direct = Object.keys(commands).filter((name) => name !== "vite-proxy")
    project.write({
      "playwright.config.js": config({ webServer }),
      "app.spec.js": spec(`test("idle", () => {})
${direct.map((name) => `test("${name}", async ({ request }) => expect(await (await request.get("${url(name)}")).text()).toBe("used"))`).join("\n")}
test("vite-proxy", async ({ page }) => {
  await page.goto("${url("vite-proxy")}")
  expect(await page.evaluate(() => fetch("/robots.txt").then(() => window.answer))).toBe("used")
})`)
    })
    run = await project.run({ suite: unlisted })
  })

  it.each([
    ["esm", "esm/server.mjs"],
    ["npm", "npm/server.js"],
    ["tsx", "tsx/server.mts"],
    ["tsx-cjs", "tsx/server.cts"],
    ["tsc", "tsc/server.ts"],
    ["cli", "cli/server.mjs"],
    ["cluster", "cluster/server.js"],
    ["vite-ssr", "ssr/entry.ts"],
    ["vite-proxy", "esm/server.mjs"]
  ])("records %s", (title, path) => {
    const ranIn = (test: string) => {
      const { server, ...rest } = run.recording(test)
      return serverMarks(project.root, {
        ...rest,
        server: { ...server, ran: server.ran.filter((it) => it.source.path === path) }
      })
    }
    expect(ranIn(title)).toEqual(["boot", "used"])
    expect(ranIn("idle")).toEqual(title === "vite-ssr" ? [] : ["boot"])
    expect(run.recording(title).server.gaps).toEqual([])
  })

  it("names the packages that servers loaded", () => {
    expect(run.recording("npm").server.packages).toContain("mustache")
  })

  it("counts what a dev server serves as read, but not what it compiles", () => {
    expect([...run.recording("vite-proxy").reads].sort()).toEqual(["front/index.html", "front/public/robots.txt"])
    expect(run.recording("vite-ssr").reads.filter((path) => path.startsWith("ssr/"))).toEqual([])
  })
})

it("credits all of a server's code to the test that it died under, and records its successor", async () => {
  const port = await freePort()
  const restarting = makeProject({
    "restart.js": `const start = () => require("node:child_process").fork("server.js").on("exit", start)\nstart()`,
    "server.js": cjs(`createServer((request, response) => {
  response.end(used(), () => request.url === "/die" && process.kill(process.pid, "SIGKILL"))
}).listen(${port}, "127.0.0.1")`),
    "playwright.config.js": config({ use: { baseURL: `http://127.0.0.1:${port}` } }),
    "app.spec.js": spec(`const isUp = (request) => request.get("/").then(() => true, () => false)
test("dies", async ({ request }) => {
  await request.get("/die")
  await expect.poll(() => isUp(request), { timeout: 25000 }).toBe(true)
})
test("after", ({ request }) => expect.poll(() => isUp(request), { timeout: 25000 }).toBe(true))`)
  })
  const run = await restarting.run({
    suite: unlisted,
    environment: { baseUrl: `http://127.0.0.1:${port}`, start: "node restart.js" }
  })
  expect(serverMarks(restarting.root, run.recording("dies"))).toEqual(["boot", "unused", "used"])
  expect(serverMarks(restarting.root, run.recording("after"))).toEqual(["boot", "used"])
})
