// An install from a git URL reads the root's manifest alone. So the root links each published package, and lists all
// that they need. This fails when that list is out of date; `--write` mends it.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { manifestOf, published, workspace } from "./packages.mjs"

const linked = new Map(published.map(({ folder, manifest }) => [manifest.name, `file:${folder}`]))
const needed = new Map()
for (const { manifest } of published)
  for (const [name, range] of Object.entries(manifest.dependencies)) {
    if (linked.has(name)) continue
    if ((needed.get(name) ?? range) !== range)
      throw new Error(
        `${manifest.name} wants ${name} ${range}, and another package ${needed.get(name)}. Use one range.`
      )
    needed.set(name, range)
  }

const root = manifestOf(".")
const dependencies = Object.fromEntries([...linked, ...needed].sort(([a], [b]) => a.localeCompare(b, "en")))
if (process.argv.includes("--write"))
  writeFileSync(join(workspace, "package.json"), `${JSON.stringify({ ...root, dependencies }, null, 2)}\n`)
else if (!isDeepStrictEqual(root.dependencies, dependencies)) {
  console.error(
    "The root's dependencies are out of date. Run: node scripts/rootDependencies.mjs --write && npm install"
  )
  process.exitCode = 1
}
