import { execFile } from "node:child_process"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { repository } from "../../impact/test/repository.ts"
import { freePort, workspace } from "../../runner/test/project.ts"

export const bin = join(workspace, "packages/cli/bin/vera-agent.js")

/** Runs the built command line. With `--json`, `report` is all of stdout, parsed. */
export const veraIn = (cwd, args, env = {}) => {
  const options = { cwd, env: { ...process.env, CI: "", ...env } }
  const running = promisify(execFile)(process.execPath, [bin, ...args], options)
  const ended = running
    .catch((error) => error)
    .then(({ code = 0, stdout, stderr }) => ({
      code,
      stdout,
      stderr,
      report: args.includes("--json") ? JSON.parse(stdout) : undefined
    }))
  return Object.assign(ended, { child: running.child })
}

const spec = (body) => `import { expect, test } from "@playwright/test"\n${body}\n`
const clicks = (name, text) => `test("${name}", async ({ page }) => {
  await page.goto("/")
  await page.getByTestId("${name}").click()
  expect(await page.textContent("output")).toBe("${text}")
})`

/** A calculator that Vite builds on demand and that Playwright's webServer only serves, as its own repository. */
export const calculator = async (files = {}, { folder = ".", isBuilt = true } = {}) => {
  const port = await freePort()
  const start = `node ${JSON.stringify(join(workspace, "packages/cli/test/serve.mjs"))} ${port}`
  const own = {
    "package.json": { type: "module", devDependencies: { vite: "7" } },
    "vite.config.js": "export default { logLevel: 'error', build: { sourcemap: true } }",
    "playwright.config.js": `export default { testDir: "e2e", workers: 1, reporter: "line",
      use: { baseURL: "http://127.0.0.1:${port}" },
      webServer: { command: ${JSON.stringify(start)}, port: ${port} } }`,
    "index.html":
      '<button data-testid="adds">+</button><button data-testid="doubles">×</button><output></output><script type="module" src="/src/main.js"></script>',
    "src/main.js": `import "./style.css"
import { add, double, negate } from "./maths.js"
const show = (value) => { document.querySelector("output").textContent = value }
document.querySelector("[data-testid=adds]").onclick = () => show(add(window.length + 1, 2))
document.querySelector("[data-testid=doubles]").onclick = () => show(double(window.length + 4))
document.body.ondblclick = () => show(negate(window.length))
`,
    "src/maths.js":
      "export function add(a, b) {\n  return a + b\n}\nexport function double(n) {\n  return n * 2\n}\nexport function negate(n) {\n  return 0 - n\n}\n",
    "src/style.css": "output { color: navy }\n",
    "e2e/add.spec.js": spec(clicks("adds", "3")),
    "e2e/double.spec.js": spec(clicks("doubles", "8"))
  }
  const placed = Object.fromEntries(Object.entries(own).map(([path, content]) => [join(folder, path), content]))
  const repo = repository({ ".gitignore": "node_modules\ndist\ntest-results\n", ...placed, ...files })
  symlinkSync(join(workspace, "node_modules"), join(repo.root, "node_modules"), "junction")
  const build = async (options = {}) => (await import("vite")).build({ root: join(repo.root, folder), build: options })
  if (isBuilt) await build()
  return { ...repo, port, start, spec, build, vera: (args, env) => veraIn(repo.root, args.split(" "), env) }
}

export const statuses = ({ results }) => Object.fromEntries(results.map(({ name, status }) => [name, status]))
export const names = ({ tests }) => tests.map((test) => test.name)
