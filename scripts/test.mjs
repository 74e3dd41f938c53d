// Runs Vitest, then the dashboard's browser suite under Vera itself. With arguments, only Vitest runs.
import { spawnSync } from "node:child_process"

const args = process.argv.slice(2)
// setup.mjs has just built it.
process.env.LAB_DASHBOARD_IS_BUILT = "1"
const passes = (...command) => spawnSync(process.execPath, command, { stdio: "inherit" }).status === 0

const outcomes = [
  passes("node_modules/vitest/vitest.mjs", "run", ...args),
  args.length > 0 || passes("packages/cli/bin/vera-agent.js", "test")
]
process.exitCode = outcomes.includes(false) ? 1 : 0
