// A stage is a copy of an app as a repository on `main`. `serve` readies what its working tree holds, in some weather.
import { once } from "node:events"
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import express from "express"
import { copyShop } from "../../scripts/copyShop.mjs"
import { git } from "../lib/checkout.mjs"
import { run, succeeded } from "../lib/run.mjs"
import { buildItTools, copyItTools } from "./buildItTools.mjs"
import { itToolsBatches } from "./itToolsFaults.mjs"
import { commit, plant } from "./plant.mjs"
import { shopBatches, shopStepTests } from "./shopFaults.mjs"
import { weather } from "./weather.mjs"

const shop = async ({ waitMs }) => {
  const { root: app, port } = await copyShop()
  const start = "node --import tsx server/main.ts"
  cpSync(new URL("weather.mjs", import.meta.url), join(app, "server/weather.mjs"))
  plant(app, [
    ["server/app.ts", "import { sendError }", 'import { weather } from "./weather.mjs"\nimport { sendError }'],
    ["server/app.ts", "express.json()", "weather(JSON.parse(process.env.WEATHER)), express.json()"],
    ["playwright.config.ts", "npm run build && npm start", start],
    ["playwright.config.ts", "timeout: 20_000", `timeout: ${waitMs * 10}`],
    ["playwright.config.ts", "timeout: 3_000", `timeout: ${waitMs}`],
    ["playwright.config.ts", "5_000", `${waitMs}`]
  ])
  mkdirSync(join(app, ".vera/tests"), { recursive: true })
  const environments = { local: { baseUrl: `http://127.0.0.1:${port}`, start } }
  writeFileSync(join(app, ".vera/config.json"), JSON.stringify({ environments }))
  for (const [name, steps] of Object.entries(shopStepTests))
    writeFileSync(
      join(app, `.vera/tests/${name.replace(" ", "-")}.yaml`),
      `name: ${name}\nexpectTimeoutMs: ${waitMs}\nsteps: ${steps}\n`
    )
  commit(app, "Prepare")
  const serve = async (rules) => {
    succeeded(await run(join(app, "node_modules/.bin/vite"), ["build"], { cwd: app }))
    return { PORT: `${port}`, WEATHER: JSON.stringify(rules) }
  }
  const finds = (test, { name }) => name.includes(test)
  return { app, batches: shopBatches, playwrightArgs: [], serve, finds, close: () => rmSync(app, { recursive: true }) }
}

const itTools = async ({ app: source, work, waitMs }) => {
  const app = join(work, "it-tools")
  copyItTools(source, app)
  plant(app, [
    [
      "playwright.config.ts",
      "reporter: 'html',",
      `reporter: 'list', timeout: ${waitMs * 20}, expect: { timeout: ${waitMs * 3} },`
    ],
    ["playwright.config.ts", "trace: 'on-first-retry',", `actionTimeout: ${waitMs * 3}, serviceWorkers: 'block',`]
  ])
  git(app, "init", "--quiet", "--initial-branch=main")
  commit(app, "Prepare")
  let site
  const server = express()
    .use((...args) => site(...args))
    .listen(0, "127.0.0.1")
  await once(server, "listening")
  const serve = async (rules, isEdited) => {
    const root = isEdited ? await buildItTools(source, work) : join(source, "dist")
    site = express().use(weather(rules), express.static(root), (_, response) =>
      response.sendFile("index.html", { root })
    )
    return { NO_WEB_SERVER: "true", BASE_URL: `http://127.0.0.1:${server.address().port}` }
  }
  const finds = (test, { file }) => test.startsWith(`${file}:`)
  const filterOf = (test) => {
    const [file, line] = test.split(":")
    return /test\('(.*?)'/.exec(readFileSync(join(app, file), "utf8").split("\n")[line - 1])[1]
  }
  const close = () => server.close().closeAllConnections()
  return { app, batches: itToolsBatches, playwrightArgs: ["--project=chromium"], filterOf, serve, finds, close }
}

export const stages = { shop, "it-tools": itTools }
