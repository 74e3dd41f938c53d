import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

const workspace = fileURLToPath(new URL("..", import.meta.url))

export const freePort = async () => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address()
  await once(probe.close(), "close")
  return port
}

/**
 * The shop and its Playwright suite as a git repository of its own in a temporary folder, with a free port for it. The
 * step tests stay behind, since their environment names a fixed port. `start` replaces the command that
 * builds and serves it. The caller removes it.
 */
export const copyShop = async ({ start } = {}) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "vera-shop-")))
  const filter = (path) => !/[\\/]shop[\\/](node_modules|dist|test-results|\.auth|\.vera[\\/](?!rules).*)$/.test(path)
  cpSync(join(workspace, "examples/shop"), root, { recursive: true, filter })
  symlinkSync(join(workspace, "node_modules"), join(root, "node_modules"), "junction")
  const config = join(root, "playwright.config.ts")
  if (start) writeFileSync(config, readFileSync(config, "utf8").replace("npm run build && npm start", start))
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Shop", "-c", "user.email=shop@example.com", ...args], { cwd: root })
  git("init", "--quiet", "--initial-branch=main")
  git("add", "--all")
  git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "-m", "Open the shop")
  return { root, port: await freePort() }
}
