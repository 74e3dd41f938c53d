import { join } from "node:path"
import { build } from "esbuild"
import { expect, it } from "vitest"
import { config, freePort, makeProject, spec } from "../project.ts"

it("a framework's unmapped glue is no gap, and a page that it prerendered is one for its visitors alone", async () => {
  const port = await freePort()
  const page = (script) => `<script type="module" src="/${script}.js"></script>`
  const project = makeProject({
    "package.json": `{ "dependencies": { "astro": "*" } }`,
    "site/node_modules/astro/index.js": "export const render = (text) => text",
    "site/server.js": `import { readFileSync } from "node:fs"
import { createServer } from "node:http"
import { render } from "astro"
import { live } from "./manifest.mjs"
createServer(({ url }, response) => {
  response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html")
  response.end(live(url) ? render(${JSON.stringify(page("app"))}) : readFileSync("dist/client" + url))
}).listen(${port}, "127.0.0.1")`,
    "site/app.js": `import { t } from "./Dl_DZoUm.js"\nwindow.answer = t(1)`,
    "dist/server/manifest.mjs": `export const live = (url) => !/\\.html$|\\.js$|app\\.js\\.map$/.test(url)`,
    "dist/client/Dl_DZoUm.js": "var e=e=>e.__esModule?e:{default:e};export{e as t};",
    "dist/client/about.html": page("app"),
    "playwright.config.js": config({
      use: { baseURL: `http://127.0.0.1:${port}` },
      webServer: { command: "node dist/server/entry.mjs", port }
    }),
    "app.spec.js": spec(`for (const path of ["/", "/about.html"]) test(path, async ({ page }) => {
  await page.goto(path)
  expect(await page.evaluate("answer.default")).toBe(1)
})`)
  })
  for (const [from, to] of Object.entries({
    "site/server.js": "dist/server/entry.mjs",
    "site/app.js": "dist/client/app.js"
  }))
    await build({
      entryPoints: [join(project.root, from)],
      outfile: join(project.root, to),
      external: ["node:*", "./manifest.mjs", "./Dl_DZoUm.js"],
      ...{ bundle: true, sourcemap: true, format: "esm" }
    })
  const run = await project.run()
  const gapsOf = (title) => [...run.recording(title).browser.gaps, ...run.recording(title).server.gaps]
  expect(gapsOf("/")).toEqual([])
  expect(gapsOf("/about.html")).toEqual([{ kind: "prerendered", subject: "dist/client/about.html" }])
})
