// Brings a fresh clone to where the tests and the demo can run: packages, a build and a Chromium. It uses only Node,
// and skips the installs that are already done.
import { spawnSync } from "node:child_process"
import { existsSync, statSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { findPostgres } from "./findPostgres.mjs"

process.chdir(fileURLToPath(new URL("..", import.meta.url)))

const succeeds = (command) => spawnSync(command, { shell: true, stdio: ["inherit", 2, 2] }).status === 0
const must = (command) => succeeds(command) || process.exit(1)

const installed = "node_modules/.package-lock.json"
if (existsSync(installed) && statSync(installed).mtimeMs >= statSync("package-lock.json").mtimeMs)
  must("npm run --silent build")
else must("npm ci")

const { chromiumAdvice, findChromium } = await import("@vera/runner")
const { chromium } = await import("@playwright/test")
const hasChromium = () => findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() }) !== undefined

const asRoot = process.getuid?.() === 0 ? "" : "sudo -n "
const installers = [
  // The system's own build brings the libraries that it needs.
  ...(existsSync("/etc/debian_version")
    ? [
        `${asRoot}apt-get update -qq && ${asRoot}apt-get install -y -qq --no-install-recommends chromium-headless-shell fonts-liberation`
      ]
    : []),
  "npx --no playwright install chromium"
]
if (!hasChromium() && (process.env.VERA_BROWSER || !installers.some((command) => succeeds(command) && hasChromium()))) {
  console.error(chromiumAdvice())
  process.exit(1)
}

// Only the server's tests use Postgres, and outside CI they can do without.
if (process.argv.includes("--postgres") && !findPostgres()) {
  if (existsSync("/etc/debian_version"))
    succeeds(`${asRoot}apt-get update -qq && ${asRoot}apt-get install -y -qq --no-install-recommends postgresql`)
  if (!findPostgres())
    console.error("Postgres is not installed, so the server is tested on its embedded database only.")
}
