import { join } from "node:path"
import { build as esbuild } from "esbuild"
import { build, createServer, type ViteDevServer } from "vite"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import webpack from "webpack"
import { config, freePort, listenOn, makeProject, marks, type Run, serveFolder, spec, unlisted } from "./project.ts"

const project = makeProject({
  "apps/web/package.json": `{ "name": "web" }`,
  "apps/web/index.html": `<script>window.mark = (name) => name</script><script type="module" src="./src/main.js"></script>`,
  "apps/web/src/main.js": `import { pad } from "tiny-pad"
import { button } from "../../../packages/ui/dist/index.js"
import { total } from "./cart.js"
window.go = async () => [total(), button(), pad("x"), (await import("./lazy é.js")).later(), new Function("return 1")()]`,
  "apps/web/src/cart.js": `\uFEFF// 🛒\r\nexport function total() {\r\n  return mark("total")\r\n}\r\nwindow.unused = () => {\r\n  return mark("unused")\r\n}\r\n`,
  "apps/web/src/lazy é.js": `export const later = () => {\n  return mark("later")\n}`,
  "apps/web/node_modules/tiny-pad/package.json": `{ "name": "tiny-pad", "version": "1.0.0", "type": "module", "main": "index.js" }`,
  "apps/web/node_modules/tiny-pad/index.js": `export function pad(text) { return text.padStart(window.length) }`,
  "apps/admin/package.json": `{ "name": "admin" }`,
  "apps/admin/src/cart.js": `export function total() { return mark("admin") }`,
  "packages/ui/package.json": `{ "name": "ui" }`,
  "packages/ui/src/index.ts": `export function button(): string {\n  return mark("button")\n}\nwindow.dialog = () => {\n  return mark("dialog")\n}`
})
const web = join(project.root, "apps/web")

const withVite = (name: string, sourcemap: boolean | "inline" | "hidden") =>
  build({ root: web, configFile: false, base: "./", logLevel: "silent", build: { outDir: `dist/${name}`, sourcemap } })

const withWebpack = async (name: string, mode: "development" | "production", devtool: string) => {
  project.write({
    [`apps/web/dist/${name}/index.html`]: `<script>window.mark = (name) => name</script><script src="main.js"></script>`
  })
  const settings = { context: web, entry: "./src/main.js", mode, devtool, output: { path: join(web, "dist", name) } }
  await new Promise((resume, fail) => webpack(settings, (error) => (error ? fail(error) : resume(undefined))))
}

const mapped = [
  "vite",
  "vite-inline",
  "vite-hidden",
  "vite-dev",
  "webpack",
  "webpack-eval-map",
  "behind-login",
  "header"
]
const unmapped = ["vite-none", "webpack-eval"]

let run: Run
let dev: ViteDevServer
const strangerRequests: Array<string | undefined> = []

afterAll(() => dev.close())
beforeAll(async () => {
  const ui = join(project.root, "packages/ui")
  await esbuild({ entryPoints: [join(ui, "src/index.ts")], outdir: join(ui, "dist"), sourcemap: true, format: "esm" })
  await withVite("vite", true)
  await withVite("vite-inline", "inline")
  await withVite("vite-hidden", "hidden")
  await withVite("vite-none", false)
  await withWebpack("webpack", "production", "source-map")
  await withWebpack("webpack-eval-map", "development", "eval-source-map")
  await withWebpack("webpack-eval", "development", "eval")
  const devPort = await freePort()
  const server = { port: devPort, host: "127.0.0.1", fs: { strict: false } }
  dev = await (await createServer({ root: web, configFile: false, logLevel: "silent", server })).listen()

  const stranger = await listenOn((request, response) => response.end(void strangerRequests.push(request.url)))
  project.write({
    "apps/web/dist/elsewhere/index.html": `<script src="app.js"></script>`,
    "apps/web/dist/elsewhere/app.js": `window.go = () => 1\n//# sourceMappingURL=http://127.0.0.1:${stranger.port}/app.js.map`
  })
  const { port } = await listenOn(serveFolder(join(web, "dist")))
  const guarded = await listenOn((request, response) =>
    request.headers.authorization === `Basic ${btoa("ann:pw")}` && request.headers.cookie === "session=1"
      ? serveFolder(join(web, "dist/vite"))(request, response)
      : response.writeHead(401, { "www-authenticate": "Basic", "set-cookie": "session=1; Path=/" }).end()
  )
  const header = await listenOn((request, response) => {
    if (request.url?.endsWith(".js.map")) return void response.writeHead(404).end()
    response.setHeader("SourceMap", `${request.url}.named`)
    request.url = request.url?.replace(".named", ".map")
    serveFolder(join(web, "dist/vite-hidden"))(request, response)
  })
  const urls = {
    ...Object.fromEntries([...mapped, ...unmapped, "elsewhere"].map((it) => [it, `http://127.0.0.1:${port}/${it}`])),
    "vite-dev": `http://127.0.0.1:${devPort}`,
    "behind-login": `http://127.0.0.1:${guarded.port}`,
    header: `http://127.0.0.1:${header.port}`
  }
  project.write({
    "playwright.config.js": config({ use: { httpCredentials: { username: "ann", password: "pw" } } }),
    "a.spec.js":
      spec(`for (const [name, url] of Object.entries(${JSON.stringify(urls)})) test(name, async ({ page }) => {
      await page.route("https://cdn.example/*", (route) => route.fulfill({ body: "(function track() {})()" }))
      await page.addInitScript(() => { window.early = () => 1 })
      await page.goto(url + "/index.html")
      await page.addScriptTag({ url: "https://cdn.example/analytics.js" })
      await page.evaluate("go()")
    })`)
  })
  run = await project.run({ suite: unlisted })
})

describe("source maps", () => {
  it.each(mapped)("lead from %s to the functions, files and packages of the right app", (name) => {
    const { browser } = run.recording(name)
    expect(browser.gaps).toEqual([])
    expect(marks(run.recording(name))).toEqual(["button", "later", "total"])
    expect([...new Set(browser.loaded.map(({ path }) => path))].sort()).toEqual([
      "apps/web/src/cart.js",
      "apps/web/src/lazy é.js",
      "apps/web/src/main.js",
      "packages/ui/src/index.ts"
    ])
    expect(browser.packages).toContain("tiny-pad")
    expect(browser.loaded.find(({ path }) => path.endsWith("main.js"))?.text).toContain(`from "./cart.js"`)
  })

  it.each(unmapped)("are a gap when %s has none", (name) => {
    expect(new Set(run.recording(name).browser.gaps.map(({ kind }) => kind))).toEqual(new Set(["no-source-map"]))
  })

  it("are never fetched from an origin that the script did not come from", () => {
    expect(run.recording("elsewhere").browser.gaps[0]?.kind).toBe("no-source-map")
    expect(strangerRequests).toEqual([])
  })
})
