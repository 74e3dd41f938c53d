// Stages whose tests are Playwright specs.
import { once } from "node:events"
import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { pathToFileURL } from "node:url"
import express from "express"
import { copyShop } from "../../scripts/copyShop.mjs"
import { commitAll } from "../lib/checkout.mjs"
import { run, succeeded } from "../lib/run.mjs"
import { copyItTools } from "../triage/buildItTools.mjs"
import { commit, plant } from "../triage/plant.mjs"
import { shopSpecEdits } from "./shopSpecEdits.mjs"

const owns = ({ tests }, { name, file }) => tests.some((words) => `${file} ${name}`.includes(words))

export const shopSpecs = async ({ waitMs }) => {
  const { root: app, port } = await copyShop()
  plant(app, [
    ["playwright.config.ts", "npm run build && npm start", "node --import tsx server/main.ts"],
    ["playwright.config.ts", "timeout: 20_000", `timeout: ${waitMs * 20}`],
    ["playwright.config.ts", "timeout: 3_000", `timeout: ${waitMs}`],
    ["playwright.config.ts", "5_000", `${waitMs}`]
  ])
  commit(app, "Prepare")
  return {
    app,
    edits: shopSpecEdits,
    owns,
    serve: async () => {
      succeeded(await run(join(app, "node_modules/.bin/vite"), ["build"], { cwd: app }))
      return { PORT: `${port}` }
    },
    runsOf: (edit) => [["test", ...(edit?.tests ?? [])]],
    close: () => rmSync(app, { recursive: true })
  }
}

/**
 * A build of it-tools takes minutes, so its edits are made to the built scripts as they are served. `edits` names a
 * module that exports them as `edits`, each with `built`: a list of `[start of a script's name, from, to]`.
 */
export const itToolsSpecs = async ({ app: source, edits: list, waitMs }) => {
  const { edits } = await import(pathToFileURL(resolve(list)).href)
  const [app, root] = [mkdtempSync(join(tmpdir(), "vera-bench-")), resolve(source, "dist")]
  copyItTools(resolve(source), app)
  plant(app, [
    [
      "playwright.config.ts",
      "reporter: 'html',",
      `reporter: 'list', timeout: ${waitMs * 10}, expect: { timeout: ${waitMs} },`
    ],
    ["playwright.config.ts", "trace: 'on-first-retry',", `actionTimeout: ${waitMs}, serviceWorkers: 'block',`]
  ])
  commitAll(app)
  let planted = []
  const serveEdited = ({ path }, response, next) => {
    const own = planted.filter(([name]) => basename(path).startsWith(name) && path.endsWith(".js"))
    if (own.length === 0) return next()
    const script = readFileSync(join(root, path), "utf8")
    response.type("js").send(own.reduce((text, [, from, to]) => text.replace(from, () => to), script))
  }
  const server = express()
    .use(serveEdited, express.static(root), (_, response) => response.sendFile("index.html", { root }))
    .listen(0, "127.0.0.1")
  await once(server, "listening")
  const all = edits.flatMap(({ tests }) => tests)
  return {
    app,
    edits,
    owns,
    serve: async (edit) => {
      planted = edit?.built ?? []
      return { NO_WEB_SERVER: "true", BASE_URL: `http://127.0.0.1:${server.address().port}` }
    },
    runsOf: (edit) => [["test", ...new Set(edit?.tests ?? all), "--", "--project=chromium"]],
    close: () => {
      server.close().closeAllConnections()
      rmSync(app, { recursive: true })
    }
  }
}
