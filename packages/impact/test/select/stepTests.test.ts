import { statSync } from "node:fs"
import { join } from "node:path"
import { FootprintStore, runToPromise } from "@vera/core"
import { Effect } from "effect"
import { expect, it, vi } from "vitest"
import { check, loadWorkspace, localStores, openCheckout, packMap } from "../../src/index.ts"
import { repository } from "../repository.ts"

const click = (target) => ({ action: "click", target })
const use = (group) => ({ action: "use", group })
const upload = (file) => ({ action: "upload", target: { css: "input" }, files: [file] })
const files = {
  ".vera/config.json": { environments: { local: { baseUrl: "http://localhost:1" } } },
  ".vera/rules.json": [{ id: "tax", statement: "", paths: ["src/page.js"] }],
  ".vera/groups/cart/open.yaml": "- action: use\n  group: visit\n",
  ".vera/groups/visit.json": [{ action: "goto", url: "/cart" }, click({ testId: "basket" })],
  ".vera/groups/login.json": [click({ text: "Sign in" })],
  ".vera/roles/member.json": { steps: [use("login")] },
  ".vera/tests/pays.json": { tags: ["@smoke"], rules: ["tax"], role: "member", steps: [use("cart/open")] },
  ".vera/tests/imports.json": [upload("data/orders.json"), upload("../../docs/logo.png")],
  ".vera/tests/data/orders.json": { orders: [] },
  ".vera/tests/avatars/picks.json": [upload("{{face}}.png")],
  ".vera/tests/avatars/mia.png": "png",
  "docs/logo.png": "png",
  "src/page.js": `export function draw() {\n  return 1\n}\n`,
  "src/Basket.jsx": 'export const Basket = () => <a data-testid="basket" />\n'
}

/** A repository of step tests alone, each with a footprint. Only `pays` ran `draw`. */
const project = async (more = {}) => {
  const repo = repository({ ...files, ...more })
  await runToPromise(
    Effect.flatMap(openCheckout({ cwd: repo.root }), (checkout) =>
      Effect.gen(function* () {
        const { suites, snapshot } = yield* loadWorkspace(checkout)
        const footprints = suites.flatMap(({ config, tests }) =>
          tests.map(({ id, file }) => {
            const browser = new Map([
              ["src/page.js", file.includes("pays") ? ["draw"] : []],
              ["src/Basket.jsx", []]
            ])
            const head = { test: id, suite: config, project: "", revision: "", status: "passed", durationMs: 1 }
            const channels = { browser, server: new Map(), requests: new Map(), gaps: new Map() }
            return { ...head, recordedAtMs: 1, tree: snapshot.tree, channels }
          })
        )
        yield* Effect.flatMap(FootprintStore, (store) => store.merge(null, packMap(footprints)))
      }).pipe(Effect.provide(localStores(checkout)))
    )
  )
  const report = (options = {}) => check({ cwd: repo.root, ...options })
  const after = async (change, options) => {
    repo.write(change)
    const { tests } = await report(options)
    repo.reset()
    return tests
      .map((test) => test.name)
      .sort()
      .join(" ")
  }
  return { ...repo, report, after }
}

it("steps.folders names the folders whose step tests count, and a wrong one is an error", async () => {
  const { report, write } = await project({ "apps/blog/.vera/tests/reads.json": [{ action: "back" }] })
  const withFolders = (folders) => {
    write({ ".vera/config.json": { ...files[".vera/config.json"], steps: { folders } } })
    return report()
  }
  expect(await report()).toMatchObject({ totalTests: 4 })
  expect(await withFolders(["apps/blog/"])).toMatchObject({ totalTests: 1 })
  expect(await withFolders(["."])).toMatchObject({ totalTests: 3 })
  await expect(withFolders(["apps/shop"])).rejects.toThrow("names apps/shop, which has no .vera/tests")
})

it("selects a step test when its file, a group, a role's login, an upload or its environment changes", async () => {
  const { after, report } = await project()
  expect(await report()).toMatchObject({ totalTests: 3, tests: [] })
  expect(await after({ ".vera/tests/pays.json": [use("visit")] })).toBe("pays")
  expect(await after({ ".vera/groups/visit.json": [{ action: "back" }] })).toBe("pays")
  expect(await after({ ".vera/groups/visit.json": null })).toBe("pays")
  expect(await after({ ".vera/groups/login.json": [{ action: "back" }] })).toBe("pays")
  expect(await after({ ".vera/roles/member.json": null })).toBe("pays")
  expect(await after({ ".vera/tests/data/orders.json": { orders: [1] } })).toBe("imports")
  expect(await after({ "docs/logo.png": "another" })).toBe("imports")
  expect(await after({ ".vera/tests/avatars/mia.png": "another" })).toBe("picks")
  expect(await after({ ".vera/groups/unused.json": [{ action: "back" }] })).toBe("")
  expect(await after({ ".vera/config.json": { environments: { local: {} } } })).toBe("imports pays picks")
  expect(await after({}, { alwaysRunTags: ["smoke"] })).toBe("pays")
})

it("joins step tests with code, rules and the selectors that a change removes", async () => {
  const { edit, report, reset } = await project()
  edit("src/page.js", "1", "2")
  expect(await report()).toMatchObject({ tests: [{ name: "pays" }], rules: [{ id: "tax", status: "covered" }] })
  reset()
  edit("src/Basket.jsx", '"basket"', '"bag"')
  expect(await report()).toMatchObject({
    tests: [{ name: "pays", reasons: [{ kind: "selector" }] }],
    lostSelectors: [{ value: "basket", usedAt: [".vera/groups/visit.json:6"] }]
  })
})

it("stops at step files that cannot be read, and names them all", async () => {
  const { write, report } = await project()
  write({ ".vera/tests/a.yaml": "- action: clik", ".vera/groups/b.json": "[" })
  await expect(report()).rejects.toMatchObject({
    code: "tests_unreadable",
    message: expect.stringMatching(/tests\/a.yaml:1:11: .*"click"[\s\S]*groups\/b.json:1:2/)
  })
})

it("always selects a step test that git ignores, and finds those of a nested project", async () => {
  const back = [{ action: "back" }]
  const { report } = await project({
    ".gitignore": "own.json",
    ".vera/tests/own.json": back,
    "a/.vera/tests/b.json": back
  })
  expect(await report()).toMatchObject({
    totalTests: 5,
    tests: [{ name: "own", reasons: [{ detail: expect.stringContaining("git ignores it") }] }]
  })
})

it("lists unchanged step files from its cache, and sees an edit of the same length", async () => {
  const { root, report, edit } = await project()
  const written = () => statSync(join(root, ".vera/cache/suites")).mtimeMs
  await vi.waitUntil(async () => {
    const before = written()
    await report()
    return written() === before
  })
  edit(".vera/tests/pays.json", "@smoke", "@quick")
  expect((await report({ alwaysRunTags: ["smoke"] })).warnings).toEqual(["No test is tagged @smoke."])
})
