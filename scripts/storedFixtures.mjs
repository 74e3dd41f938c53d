// Writes what this Vera stores as the fixtures of a release, which every later one must open whole.
// After a build: node scripts/storedFixtures.mjs 0.1.0
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { startVitest } from "vitest/node"

const release = process.argv[2] ?? ""
const root = fileURLToPath(new URL("..", import.meta.url))
if (!/^\d+\.\d+\.\d+$/.test(release)) throw new Error("Give the version that is about to be released, such as 0.1.0.")
if (execFileSync("git", ["tag", "--list", `v${release}`, `*@${release}`], { cwd: root }).length > 0)
  throw new Error(`${release} is released, so its fixtures stay as they are.`)

// The data comes from the tests' own arrangements, which load only under Vitest.
const include = ["packages/server/test/stored/writeFixtures.ts"]
await startVitest("test", [], {
  root,
  config: false,
  watch: false,
  include,
  provide: { release },
  testTimeout: 600_000
})
