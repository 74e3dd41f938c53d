import { posix, resolve } from "node:path"
import { findConfigs, RepositoryCatalog, repositoryPath } from "@vera/catalog"
import { type Environment, FootprintStore, type LayerName, type Suite, TestCatalog, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { projectFilter, takeConfig } from "./config/playwrightArgs.ts"
import { chooseEnvironment, readSettings } from "./config/readSettings.ts"
import type { Settings } from "./config/Settings.ts"
import { type Branch, findDefaultBranch, findRepository, type Repository } from "./git/Repository.ts"
import { readSnapshot, type Snapshot } from "./git/Snapshot.ts"
import { Evidence } from "./map/Evidence.ts"
import { FileFootprintStore } from "./map/FileFootprintStore.ts"
import { Outlines } from "./outline/Outlines.ts"

export interface WorkspaceOptions {
  /** Any folder of the repository. By default, the process's own. */
  readonly cwd?: string | undefined
  /** An environment of `.vera/config.json`. */
  readonly env?: string | undefined
  /** Arguments for Playwright. `--config` picks the suite. */
  readonly playwrightArgs?: ReadonlyArray<string> | undefined
  readonly onProgress?: ((message: string) => void) | undefined
}

/** A repository and its settings: all that is known before any store is asked. */
export interface Checkout extends Repository {
  readonly cwd: string
  readonly settings: Settings
  readonly environment: Environment
  readonly defaultBranch: Branch | undefined
  readonly snapshot: Snapshot
  readonly configs: ReadonlyArray<string>
  /** No setting or argument leaves out one of the repository's configs. */
  readonly hasEverySuite: boolean
  /** For every run of Playwright: those of the settings, then the caller's, without `--config`. */
  readonly playwrightArgs: ReadonlyArray<string>
  /** The layer of footprints that a run here writes. */
  readonly layer: LayerName
}

export const openCheckout = (options: WorkspaceOptions): Effect.Effect<Checkout, VeraError> =>
  Effect.gen(function* () {
    const cwd = resolve(options.cwd ?? ".")
    const repository = yield* findRepository(cwd)
    const { root } = repository
    const [snapshot, defaultBranch, settings] = yield* Effect.all(
      [readSnapshot(root), findDefaultBranch(root), readSettings(root, cwd)],
      {
        concurrency: "unbounded"
      }
    )
    const { folder, config } = settings
    const given = takeConfig([...(config.playwright?.args ?? []), ...(options.playwrightArgs ?? [])])
    const named = given.config === undefined ? undefined : repositoryPath(root, resolve(cwd, given.config))
    const found = findConfigs(snapshot.files.keys())
    const inFolder = found.filter((path) => posix.dirname(path) === (named || "."))
    const below = found.filter((path) => path.startsWith(folder && `${folder}/`))
    const configs =
      named === undefined
        ? (config.playwright?.configs?.map((path) => posix.join(folder, path)) ?? (below.length > 0 ? below : found))
        : inFolder.length > 0
          ? inFolder
          : [named]
    const { branch, tree } = snapshot
    const isCommitted = Object.keys(tree.dirty).every((path) => snapshot.ignored.has(path))
    const isDefault =
      branch === undefined ? tree.commit === defaultBranch?.commit : branch === (defaultBranch?.name ?? branch)
    const environment = yield* chooseEnvironment(settings, options.env)
    const hasEverySuite = found.every((path) => configs.includes(path))
    const layer = isCommitted && isDefault ? null : (branch ?? "HEAD")
    return {
      ...repository,
      cwd,
      settings,
      environment,
      defaultBranch,
      snapshot,
      configs,
      hasEverySuite,
      playwrightArgs: given.rest,
      layer
    }
  })

/** The adapters that need no server: tests from the repository, footprints from its cache. */
export const localStores = (
  { root, configs, environment, snapshot }: Checkout,
  { onProgress }: WorkspaceOptions = {}
) =>
  Layer.merge(
    RepositoryCatalog({ root, configs, environment, envFiles: [...snapshot.ignored], onProgress }),
    FileFootprintStore(root)
  )

/** A checkout with its tests and their footprints. */
export interface Workspace extends Checkout {
  readonly suites: ReadonlyArray<Suite>
  readonly evidence: Evidence
  readonly outlines: Outlines
  readonly warnings: ReadonlyArray<string>
}

/** A `--project` in the settings says what the suite is, so the other projects' tests do not count. */
const scoped = (suite: Suite, { config }: Settings): Suite => {
  const isWanted = projectFilter(config.playwright?.args ?? [])
  const kept = new Set(suite.projects.filter((it) => isWanted(it.name)))
  for (const { dependencies, teardown } of kept)
    for (const it of suite.projects) if (dependencies.includes(it.name) || it.name === teardown) kept.add(it)
  if (kept.size === suite.projects.length) return suite
  const names = new Set(Array.from(kept, (it) => it.name))
  const tests = suite.tests.map((test) => ({ ...test, projects: test.projects.filter((name) => names.has(name)) }))
  return { ...suite, tests: tests.filter((test) => test.projects.length > 0) }
}

export const loadWorkspace = (checkout: Checkout): Effect.Effect<Workspace, VeraError, TestCatalog | FootprintStore> =>
  Effect.gen(function* () {
    const { snapshot, settings, configs } = checkout
    const listed = Effect.flatMap(TestCatalog, (catalog) => catalog.suites(new Set(snapshot.files.keys())))
    const [{ layers, warnings }, all] = yield* Effect.all(
      [Effect.flatMap(FootprintStore, (store) => store.load), listed],
      { concurrency: 2 }
    )
    const suites = all.map((suite) => scoped(suite, settings)).filter((suite) => suite.tests.length > 0)
    if (suites.length === 0) {
      const message =
        configs.length > 0
          ? `There are no tests in ${configs.join(", ")}, so nothing can vouch for the app. Check "testDir" and "testMatch".`
          : 'There are no tests: this repository has no playwright.config file. Start a suite with "npm init playwright@latest".'
      return yield* new VeraError({ code: "no_tests", message })
    }
    return { ...checkout, suites, evidence: new Evidence(layers), outlines: new Outlines(snapshot), warnings }
  })
