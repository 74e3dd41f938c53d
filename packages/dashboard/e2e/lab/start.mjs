// Starts what the suite runs against: the dashboard as it is in the working tree, a server with no owner, and the shop.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { fileURLToPath } from "node:url"
import { freePort } from "../../../../scripts/copyShop.mjs"

const root = fileURLToPath(new URL("../../../..", import.meta.url))
const dataDir = mkdtempSync(join(tmpdir(), "vera-lab-"))
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(VERA_(API_URL|PUBLIC_URL)|DATABASE_URL)$/.test(name)
)
const running = new Set()
const isBuilt = process.env.LAB_DASHBOARD_IS_BUILT
const server = isBuilt ? ["packages/server/dist/main.js"] : ["--import=tsx", "packages/server/src/main.ts"]

const stop = async (code) => {
  await Promise.all(Array.from(running, (child) => child.kill() && once(child, "exit")))
  rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 })
  process.exit(code)
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop(0))

const node = (args, env = {}) => {
  const child = spawn(process.execPath, args, {
    cwd: root,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ["ignore", "pipe", "inherit"]
  })
  running.add(child.once("exit", () => running.delete(child)))
  return child
}

const build = async (folder) => {
  const [code] = await once(node(["node_modules/vite/bin/vite.js", "build", folder, "--logLevel=warn"]), "exit")
  if (code !== 0) throw new Error(`${folder} could not be built.`)
}

/** Runs a program, and gives the first address that it prints which fits. */
const serve = async (address, args, env) => {
  for await (const line of createInterface(node(args, env).stdout)) if (address.test(line)) return address.exec(line)[0]
  throw new Error(`${args.join(" ")} did not start.`)
}

try {
  const [link, shop] = await Promise.all([
    serve(/http\S+#\S+/, [...server, "--port=0", `--data-dir=${dataDir}`], {
      VERA_ALLOW_PRIVATE: "127.0.0.1",
      VERA_LOG_LEVEL: "error",
      VERA_SHUTDOWN_SECONDS: "0",
      VERA_WORKERS: "3"
    }),
    serve(/http\S+/, ["--import=tsx", "examples/shop/server/main.ts"], { PORT: `${await freePort()}` }),
    isBuilt || build("packages/dashboard"),
    build("examples/shop")
  ])
  console.log(`Set up at ${link} with the shop at ${shop}`)
} catch (error) {
  console.error(error.message)
  await stop(1)
}
