// Runs Vitest, and the dashboard's browser suite under Vera itself. With arguments, only Vitest runs.
import { spawn } from "node:child_process"
import { once } from "node:events"

const args = process.argv.slice(2)
// setup.mjs has just built it.
process.env.LAB_DASHBOARD_IS_BUILT = "1"

const run = async (...command) => {
  const [code] = await once(spawn(process.execPath, command, { stdio: "inherit" }), "exit")
  if (code !== 0) process.exitCode = 1
}
const vitest = (...rest) => run("node_modules/vitest/vitest.mjs", "run", ...rest)

if (args.length > 0) await vitest(...args)
else {
  // The server's tests share one process and often wait, so the others fill the cores meanwhile.
  const server = vitest("--project", "server").then(() => run("packages/cli/bin/vera-agent.js", "test"))
  await Promise.all([server, vitest("--project", "vera")])
}
