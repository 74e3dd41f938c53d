import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { FootprintStore, runToPromise } from "@vera/core"
import { loadWorkspace, localStores, mapBuilder, openCheckout } from "@vera/impact"
import { Effect } from "effect"
import { commitAll } from "./checkout.mjs"

const [features, modulesPerFeature, sharedModules, functionsPerModule] = [400, 46, 1100, 6]
const range = (length) => Array.from({ length }, (_, index) => index)

export const seededRandom = (seed) => {
  let state = seed
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * below)
  }
}

export const sharedPath = (index) => `src/shared/s${index}.ts`
export const featurePath = (feature, index) => `src/features/f${feature}/m${index}.ts`
export const anyModule = (random) =>
  random(4) === 0 ? sharedPath(random(sharedModules)) : featurePath(random(features), random(modulesPerFeature))

const moduleText = (label, imports) =>
  [
    ...imports.map((specifier, index) => `import { LIMIT as limit${index}, f0 as use${index} } from "${specifier}"`),
    "export const LIMIT = 10",
    ...range(functionsPerModule).map((index) => {
      const call = index < imports.length ? `use${index}(limit${index})` : "LIMIT"
      return `export function f${index}(input: number): string {\n  const total = input * ${index + 2} + ${call}\n  return total > 1 ? "Label ${label} ${index}" : \`\${total}\`\n}`
    })
  ].join("\n")

/**
 * Writes and commits an app of about 20,000 files with real Playwright specs, and gives it generated footprints: each
 * test loads 300 shared and about 120 other modules, and runs a random third of their functions.
 */
export const generateRepository = async (root, tests) => {
  const random = seededRandom(1)
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), `${text}\n`)
  }
  const shared = (below) => `@/shared/s${random(below)}`
  write(".gitignore", "node_modules")
  write("package.json", '{ "name": "generated", "private": true }')
  write("tsconfig.json", '{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["src/*"] } } }')
  write("playwright.config.ts", 'export default { testDir: "e2e" }')
  write(
    "src/main.ts",
    `export const pages = [${range(features).map((it) => `() => import("./features/f${it}/m${modulesPerFeature - 1}")`)}]`
  )
  for (const index of range(sharedModules))
    write(sharedPath(index), moduleText(index, index > 9 ? [shared(index), shared(index)] : []))
  for (const feature of range(features))
    for (const index of range(modulesPerFeature)) {
      const siblings = index > 0 ? [`./m${index - 1}`, `./m${random(index)}`] : []
      write(
        featurePath(feature, index),
        moduleText(`${feature} ${index}`, [...siblings, shared(sharedModules), shared(sharedModules)])
      )
    }
  for (const spec of range(tests / 10)) {
    const body = (index) =>
      `await page.goto("/f${spec % features}")\n  await expect(page.getByText("Label ${spec % features} ${index} 0")).toBeVisible()`
    const cases = range(10).map((index) => `test("case ${index}", async ({ page }) => {\n  ${body(index)}\n})`)
    write(`e2e/s${spec}.spec.ts`, ['import { expect, test } from "@playwright/test"', ...cases].join("\n"))
  }
  symlinkSync(fileURLToPath(new URL("../../node_modules", import.meta.url)), join(root, "node_modules"), "junction")
  commitAll(root)

  const record = Effect.gen(function* () {
    const checkout = yield* openCheckout({ cwd: root })
    const stores = localStores(checkout)
    const { suites, snapshot } = yield* Effect.provide(loadWorkspace(checkout), stores)
    const builder = mapBuilder()
    const some = (count, name) => new Map(range(count).map((index) => [name(index), []]))
    for (const { id, file } of suites[0].tests) {
      const own = Number(/\d+(?=\.spec)/.exec(file)) % features
      const loaded = [
        ...range(300).map((index) => sharedPath(index < 200 ? index : random(sharedModules))),
        ...[own, (own + 1) % features].flatMap((feature) =>
          range(modulesPerFeature).map((index) => featurePath(feature, index))
        ),
        ...range(30).map(() => anyModule(random))
      ]
      const ran = () => range(functionsPerModule).flatMap((index) => (random(3) === 0 ? `f${index}` : []))
      const browser = new Map([["src/main.ts", []], ...loaded.map((path) => [path, ran()])])
      const channels = {
        ...{ browser, server: new Map(), messages: new Map(), packages: some(40, (index) => `package-${index}`) },
        requests: some(20, () => `/api/items/${random(2000)}`),
        styles: some(200, (index) => `hook${index < 100 ? index : random(20_000)}`)
      }
      const head = {
        test: id,
        suite: "playwright.config.ts",
        project: "",
        revision: "",
        status: "passed",
        durationMs: random(5000)
      }
      builder.add({ ...head, recordedAtMs: Date.now(), tree: snapshot.tree, channels })
    }
    yield* Effect.provide(
      Effect.flatMap(FootprintStore, (store) => store.merge(null, builder.build())),
      stores
    )
  })
  await runToPromise(record)
}
