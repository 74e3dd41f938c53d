// Installs Vera as users do, in folders outside the checkout, and uses it there with the Node on the PATH. It needs a
// build and a registry. Arguments choose among the ways; `git` installs the last commit.
import assert from "node:assert/strict"
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { project } from "./install/project.mjs"
import { tryCommand } from "./install/tryCommand.mjs"
import { tryLibraries } from "./install/tryLibraries.mjs"
import { tryServer } from "./install/tryServer.mjs"
import { manifestOf, published, workspace } from "./packages.mjs"

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "vera-install-")))
const tarballs = Object.fromEntries(
  published.map(({ manifest: { name, version } }) => [
    name,
    join(scratch, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`)
  ])
)
const { devDependencies } = manifestOf(".")
const tools = ["@playwright/test", "typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`)
const pnpm = ["--yes", "pnpm@10.34.11"]

const tryAll = async (app) => {
  await tryCommand(app)
  await tryServer(app)
  tryLibraries(app)
}

const ways = {
  manifests: ({ write, run }) => {
    write({ "package.json": {} })
    run("npm", ["install", "publint@0.3.25", "@arethetypeswrong/cli@0.18.6"])
    for (const { manifest } of published) {
      run("publint", ["run", "--strict", tarballs[manifest.name]])
      if (manifest.exports) run("attw", [tarballs[manifest.name], "--profile", "esm-only"])
    }
  },
  command: async (app) => {
    app.write({ "package.json": { type: "commonjs" } })
    app.run("npm", ["install", "--save-dev", tarballs["vera-agent"], tools[0]])
    for (const name of ["@vera", "@electric-sql", "effect"])
      assert(!existsSync(join(app.root, "node_modules", name)), name)
    await tryCommand(app)
  },
  npm: async (app) => {
    app.write({ "package.json": { type: "module" } })
    app.run("npm", ["install", "--save-dev", ...Object.values(tarballs), ...tools])
    await tryAll(app)
  },
  pnpm: async (app) => {
    // Until the packages are published, pnpm must be told where each finds the others.
    const overrides = Object.fromEntries(Object.entries(tarballs).map(([name, file]) => [name, `file:${file}`]))
    app.write({ "package.json": { devDependencies: overrides, pnpm: { overrides } } })
    app.run("npx", [...pnpm, "add", "--save-dev", ...tools])
    await tryAll(app)
  },
  git: async (app) => {
    app.write({ "package.json": {} })
    app.run("npm", ["install", "--save-dev", `git+${pathToFileURL(workspace)}`, ...tools])
    await tryAll(app)
  }
}

try {
  project(scratch).run("node", [join(workspace, "scripts/pack.mjs"), scratch])
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ways)) {
    await ways[name](project(join(scratch, `${name} é`)))
    console.log(`${name}: works on Node ${process.versions.node}`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
