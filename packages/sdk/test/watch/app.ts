import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { onTestFinished } from "vitest"

const files = (port: number) => ({
  ".gitignore": "node_modules\ndist\n.env\n",
  "package.json": "{}",
  "README.md": "An app.\n",
  "src/server.js": `const pages = require("./pages.js")
require("node:http")
  .createServer((request, response) => response.end(pages[request.url.slice(1)]?.()))
  .listen(${port}, "127.0.0.1")`,
  "src/pages.js": `function cart() {
  return "cart 0"
}
function login() {
  return "login 0"
}
function help() {
  return "help 0"
}
module.exports = { cart, login, help }`
})

const specs = (port: number) => ({
  "playwright.config.js": `module.exports = {
  workers: 1,
  use: { baseURL: "http://127.0.0.1:${port}" },
  webServer: { command: "node src/server.js", port: ${port} }
}`,
  "e2e/app.spec.js": `const { test, expect } = require("@playwright/test")
const fs = require("node:fs")
test("cart", async ({ request }) => {
  expect(await (await request.get("/cart")).text()).toContain("cart")
  // While dist/hold exists, the pass does not end.
  await expect.poll(() => fs.existsSync("dist/hold"), { timeout: 25000, intervals: [20] }).toBe(false)
})
test("login", async ({ request }) => expect(await (await request.get("/login")).text()).toContain("login"))
test("help", async ({ request }) => expect(await (await request.get("/help")).text()).toContain("help"))`
})

/** The same tests as step tests, which start several times faster. */
const stepTests = (port: number) => ({
  ".vera/config.json": JSON.stringify({
    environments: { local: { baseUrl: `http://127.0.0.1:${port}`, start: "node src/server.js" } }
  }),
  ...Object.fromEntries(
    ["cart", "login", "help"].map((name) => [
      `.vera/tests/${name}.json`,
      JSON.stringify({ name, tags: name === "help" ? ["smoke"] : [], steps: [{ action: "http", url: `/${name}` }] })
    ])
  )
})

/** A repository with a server of three pages and a test for each. It is removed when the test ends. */
export const makeApp = async (kind: "specs" | "steps" = "specs") => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")

  const root = realpathSync(mkdtempSync(join(tmpdir(), "vera é ")))
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  symlinkSync(
    fileURLToPath(new URL("../../../../node_modules", import.meta.url)),
    join(root, "node_modules"),
    "junction"
  )
  const read = (path: string) => readFileSync(join(root, path), "utf8")
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const git = (...args: Array<string>) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      stdio: "pipe"
    })
  const tests = kind === "specs" ? specs(port) : stepTests(port)
  for (const [path, text] of Object.entries({ ...files(port), ...tests })) write(path, text)
  git("init", "--initial-branch=main")
  git("add", "-A")
  git("commit", "-m", "Start")
  return {
    root,
    port,
    read,
    write,
    git,
    edit: (path: string, from: string, to: string) => write(path, read(path).replace(from, to)),
    remove: (path: string) => rmSync(join(root, path))
  }
}
