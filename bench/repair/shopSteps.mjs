// A stage is a copy of an app as a repository. `serve` readies what its working tree holds, and gives the variables to
// run Vera with. `runsOf` gives the commands that run the tests of an edit, or all of them.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { copyShop } from "../../scripts/copyShop.mjs"
import { run, succeeded } from "../lib/run.mjs"
import { commit, plant } from "../triage/plant.mjs"
import { shopEdits } from "./shopEdits.mjs"
import { shopStepTests } from "./shopStepTests.mjs"

export const shopSteps = async ({ waitMs }) => {
  const { root: app, port } = await copyShop()
  const filter = (path) => !path.endsWith("cache")
  cpSync(new URL("../../examples/shop/.vera", import.meta.url), join(app, ".vera"), { recursive: true, filter })
  for (const path of ["e2e", "playwright.config.ts", ".vera/tests/orders-private.yaml"])
    rmSync(join(app, path), { recursive: true })
  plant(app, [
    [".vera/groups/open-cart-with.yaml", "goto", "goto\n    timeoutMs: 20000"],
    [".vera/config.json", "4180", `${port}`],
    [".vera/config.json", "npm run build && npm start", "node --import tsx server/main.ts"]
  ])
  const folder = join(app, ".vera/tests")
  for (const [name, steps] of Object.entries(shopStepTests))
    writeFileSync(join(folder, `${name}.yaml`), `name: ${name}\nsteps:${steps}\n`)
  const files = readdirSync(folder)
  for (const file of files) {
    const text = readFileSync(join(folder, file), "utf8")
    const waits = [`"expectTimeoutMs": ${waitMs}`, `"actionTimeoutMs": ${waitMs}`]
    const edited = file.endsWith(".json") ? text.replace("{", `{ ${waits},`) : `${waits.join("\n")}\n${text}`
    // Loading a page takes longer than finding an element.
    writeFileSync(
      join(folder, file),
      edited.replace(/(action: goto)(,?)/g, (_, head, comma) =>
        comma ? `${head}, timeoutMs: 20000,` : `${head}\n    timeoutMs: 20000`
      )
    )
  }
  commit(app, "Prepare")
  return {
    app,
    edits: shopEdits,
    owns: ({ tests }, { file }) => tests.some((name) => file.startsWith(`.vera/tests/${name}.`)),
    serve: async () => {
      succeeded(await run(join(app, "node_modules/.bin/vite"), ["build"], { cwd: app }))
      return { PORT: `${port}`, SHOP_PASSWORD: "espresso-please", VERA_HOME: join(app, ".git/vera-home") }
    },
    runsOf: ({ tests = [] } = {}) => [["test", ...tests.map((name) => `.vera/tests/${name}.`)]],
    close: () => rmSync(app, { recursive: true })
  }
}
