import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { findChromium } from "@vera/runner"
import { chromium } from "playwright-core"
import { freePort } from "../../scripts/copyShop.mjs"
import { commitAll } from "../lib/checkout.mjs"
import { specHeader, toSpec } from "./describe.mjs"

const modules = fileURLToPath(new URL("../../node_modules", import.meta.url))
const json = (value) => JSON.stringify(value, null, 2)

const write = (folder, files) => {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}

const stepFiles = ({ tests, login, testIdAttribute }, environment) => ({
  ".vera/config.json": json({ environments: { local: { ...environment, testIdAttribute, role: login && "member" } } }),
  ...(login && { ".vera/roles/member.json": json({ steps: login }) }),
  ...Object.fromEntries(tests.map((test, at) => [`.vera/tests/${`${at}`.padStart(4, "0")}.json`, json(test)]))
})

/** The number of workers and the reuse of contexts come from the command line and `REUSE`. */
const specFiles = ({ tests, login, testIdAttribute }, { baseUrl, start, variables, emulate }, cwd) => {
  const executablePath = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })?.path
  const config = {
    fullyParallel: true,
    use: { baseURL: baseUrl, testIdAttribute, launchOptions: { executablePath }, ...emulate },
    webServer: start && { command: start, cwd, url: baseUrl, env: variables },
    projects: login && [
      { name: "login", testMatch: "login.js" },
      { name: "tests", dependencies: ["login"], use: { storageState: "member.json" } }
    ]
  }
  const save = '  await page.context().storageState({ path: "member.json" })\n'
  return {
    "playwright.config.js": `const config = ${json(config)}\nconfig.use.reuseContext = !!process.env.REUSE\nmodule.exports = config\n`,
    "all.spec.js": specHeader + tests.map((test) => toSpec(test)).join(""),
    ...(login && { "login.js": specHeader + toSpec({ name: "login", steps: login }, save) })
  }
}

/**
 * Copies a built app into a repository of its own with a suite's step tests. `writeSpecs` writes the same tests for
 * this checkout's Playwright in a folder beside it. Both go when the process ends.
 */
export const stage = async (app, suite, { isRunning = false, emulate } = {}) => {
  if (!existsSync(join(app, "dist"))) throw new Error(`Build ${app} first, with source maps.`)
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "vera-bench-")))
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  const [root, specs] = ["app", "specs"].map((name) => join(folder, name))
  const filter = (path) => !/(^|[\\/])(node_modules|\.git|\.vera|playwright\.config\.\w+)$/.test(path.slice(app.length))
  cpSync(app, root, { recursive: true, preserveTimestamps: true, filter })
  symlinkSync(
    existsSync(join(app, "node_modules/.bin")) ? join(app, "node_modules") : modules,
    join(root, "node_modules")
  )

  const port = await freePort()
  const { command, variables } = suite.start(port)
  const environment = {
    baseUrl: `http://127.0.0.1:${port}`,
    start: isRunning ? undefined : command,
    variables,
    emulate
  }
  write(root, stepFiles(suite, environment))
  commitAll(root)
  const writeSpecs = () => {
    write(specs, specFiles(suite, environment, root))
    symlinkSync(modules, join(specs, "node_modules"))
    return specs
  }
  // Roles are kept under the home folder.
  process.env.VERA_HOME = join(folder, "home")
  return { root, writeSpecs, command, ...environment }
}
