import { existsSync } from "node:fs"
import { join } from "node:path"
import { FootprintStore, runToPromise, TestCatalog, testId } from "@vera/core"
import { Effect, Layer } from "effect"
import { digest } from "../src/digest.ts"
import { analyse, conditionsOf, FileFootprintStore, loadWorkspace, openCheckout, packMap } from "../src/index.ts"
import { repository } from "./repository.ts"

/** `["a.ts#f", "b.ts"]` as subjects with members. */
const channel = (uses = []) => {
  const subjects = new Map()
  for (const [subject, ...member] of uses.map((use) => use.split("#")))
    subjects.set(subject, [...(subjects.get(subject) ?? []), ...(member.length > 0 ? [member.join("#")] : [])])
  return subjects
}

const channelNames = [
  "browser",
  "server",
  "erased",
  "opaque",
  "packages",
  "requests",
  "reads",
  "locales",
  "messages",
  "gaps"
]
const chromium = { name: "chromium", browser: "chromium", testIdAttribute: "data-testid", dependencies: [] }
let clock = 0

/**
 * A repository whose tests have the given footprints. Each test is `name: { browser: ["src/a.ts#fn"], … }`, and lives
 * in `e2e/<name>.spec.ts` unless it names a `file`. `shared` is added to every footprint.
 */
export const recorded = async (files, tests, { shared = {}, projects = [chromium] } = {}) => {
  const fileOf = (name) => tests[name].file ?? `e2e/${name}.spec.ts`
  const specs = Object.fromEntries(Object.keys(tests).map((name) => [fileOf(name), `test("${name}", () => {})\n`]))
  const repo = repository({ "playwright.config.ts": "export default {}\n", ...specs, ...files })
  const cases = Object.entries(tests).map(
    ([name, { line = 1, tags = [], serialGroup, isFocused, projects = ["chromium"] }]) => ({
      id: testId("playwright", fileOf(name), [name]),
      ...{ kind: "playwright", file: fileOf(name), titlePath: [name], line, tags, projects, serialGroup, isFocused }
    })
  )
  const catalog = Layer.succeed(TestCatalog, {
    suites: (present) =>
      Effect.succeed([
        { config: "playwright.config.ts", projects, globalFiles: [], tests: cases.filter((it) => present.has(it.file)) }
      ])
  })
  const run = (options, use) =>
    openCheckout({ cwd: repo.root, ...options }).pipe(
      Effect.flatMap(loadWorkspace),
      Effect.flatMap(use),
      Effect.provide(Layer.merge(catalog, FileFootprintStore(repo.root))),
      runToPromise
    )

  /** Stores footprints as a run in the present working directory would. */
  const record = (some = tests, { isOutlined = true, env } = {}) =>
    run({ env }, (workspace) => {
      const footprints = Object.entries(some).flatMap(([name, uses]) => {
        const both = (key) => [...(shared[key] ?? []), ...(uses[key] ?? [])]
        const channels = Object.fromEntries(channelNames.map((key) => [key, channel(both(key))]))
        channels.styles = channel((uses.hasPage === false ? [] : ["html", ...both("styles")]).map(digest))
        const { id, projects } = cases.find((it) => it.titlePath[0] === name)
        const head = {
          test: id,
          suite: "playwright.config.ts",
          project: uses.project ?? projects[0],
          revision: "",
          conditions: conditionsOf(workspace, "playwright.config.ts"),
          durationMs: 1
        }
        return uses.isRecorded === false
          ? []
          : { ...head, status: uses.status ?? "passed", recordedAtMs: ++clock, tree: workspace.snapshot.tree, channels }
      })
      const store = Effect.flatMap(FootprintStore, (it) => it.merge(workspace.layer, packMap(footprints)))
      return isOutlined ? Effect.zipRight(store, analyse(workspace, { base: "HEAD" })) : store
    })

  const check = (options = {}) => run(options, (workspace) => analyse(workspace, options))
  const selected = async (options) => (await check(options)).tests.map((test) => test.name).sort()

  /** Makes a change, `[path, from, to]` or files to write, and takes it back. Gives "effects: selected tests". */
  const after = async (...changes) => {
    const paths = changes.flatMap((change) => (Array.isArray(change) ? change[0] : Object.keys(change)))
    const before = paths.map((path) => [path, existsSync(join(repo.root, path)) ? repo.read(path) : null])
    for (const change of changes) Array.isArray(change) ? repo.edit(...change) : repo.write(change)
    const report = await check()
    repo.write(Object.fromEntries(before))
    const names = report.tests.map((test) => test.name).sort()
    const effects = [...new Set(report.changes.map((change) => change.effect))].join("+")
    return `${effects}: ${names.length === cases.length ? "all" : names.join(" ") || "none"}`
  }

  // Git holds every version of a clean checkout, so no outline has to be kept.
  await record(tests, { isOutlined: false })
  return { ...repo, record, check, selected, after, withWorkspace: (use) => run({}, use) }
}
