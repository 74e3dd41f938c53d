// The main job on a copy of the shop: record, break something, select, run, and mend it.
import { spawnSync } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { copyShop } from "./copyShop.mjs"

const bin = fileURLToPath(new URL("../packages/cli/bin/vera-agent.js", import.meta.url))
const { root, port } = await copyShop({ start: "node --import tsx server/main.ts" })
process.on("exit", () => rmSync(root, { recursive: true, force: true }))
// Ctrl+C reaches the running command too, and its exit ends the demo.
process.on("SIGINT", () => {})

const step = (title, args, expected) => {
  console.log(`\n━━ ${title}\n\n$ vera-agent ${args.join(" ")}`)
  const env = { ...process.env, PORT: `${port}` }
  const { status } = spawnSync(process.execPath, [bin, ...args], { cwd: root, env, stdio: "inherit" })
  if (status === expected) return
  console.error(`The demo expected exit code ${expected} and got ${status}.`)
  process.exit(1)
}

const edit = (path, from, to) =>
  writeFileSync(join(root, path), readFileSync(join(root, path), "utf8").replace(from, to))

// Only the server is edited below, so one build of the pages serves every run.
spawnSync(process.execPath, ["node_modules/vite/bin/vite.js", "build"], { cwd: root })

step("Run the whole suite once, to record what each test runs", ["test"], 0)

edit("server/coupons.ts", "Math.min(discount, subtotalCents)", "Math.max(discount, subtotalCents)")
step("Put a bug into applyCoupon in server/coupons.ts, and run only the tests that it needs", ["check", "--run"], 3)

edit("server/coupons.ts", "Math.max(discount, subtotalCents)", "discount > subtotalCents ? subtotalCents : discount")
edit("server/orders.ts", /(function cancelOrder.*\{)/, '$1\n  console.log("Cancelling")')
step("Mend it, and also edit cancelOrder in server/orders.ts, which no test runs", ["check", "--run"], 0)
