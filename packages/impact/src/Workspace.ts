import { posix, resolve } from "node:path"
import { findConfigs, folderOfSuite, RepositoryCatalog, repositoryPath, stepFolder } from "@vera/catalog"
import {
  type Environment,
  FootprintStore,
  type LayerName,
  type Suite,
  type TestCase,
  TestCatalog,
  VeraError
} from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { projectFilter, takeConfig } from "./config/playwrightArgs.ts"
import { chooseEnvironment, nameOfEnvironment, readSettings } from "./config/readSettings.ts"
import type { Settings } from "./config/Settings.ts"
import { type EnvironmentChoice, findHomes, type Home } from "./config/stepHomes.ts"
import { type Preview, previewHome, withPreview } from "./config/withPreview.ts"
import { type Branch, findDefaultBranch, findRepository, type Repository } from "./git/Repository.ts"
import { readSnapshot, type Snapshot } from "./git/Snapshot.ts"
import { Evidence } from "./map/Evidence.ts"
import { FileFootprintStore } from "./map/FileFootprintStore.ts"
import { Outlines } from "./outline/Outlines.ts"

export interface WorkspaceOptions extends Preview {
  /** Any folder of the repository. By default, the process's own. */
  readonly cwd?: string | undefined
  /** The name of an environment of `.vera/config.json`, or one from elsewhere. */
  readonly env?: EnvironmentChoice
  /** Arguments for Playwright. `--config` picks the suite. */
  readonly playwrightArgs?: ReadonlyArray<string> | undefined
  /** Leaves out the tests of the other kind. Without Playwright's, the step tests imported from them run. */
  readonly only?: TestCase["kind"] | undefined
  readonly onProgress?: ((message: string) => void) | undefined
}

/** A repository and its settings: all that is known before any store is asked. */
export interface Checkout extends Repository {
  readonly cwd: string
  readonly settings: Settings
  readonly environment: Environment
  readonly environmentName: string | undefined
  /** The settings do not hold the environment. */
  readonly isServersEnvironment: boolean
  readonly defaultBranch: Branch | undefined
  readonly snapshot: Snapshot
  readonly configs: ReadonlyArray<string>
  readonly homes: ReadonlyArray<Home>
  /** No setting or argument leaves out one of the repository's suites. */
  readonly hasEverySuite: boolean
  /** The caller's `only` or `--config` chose among them, and some are left out. */
  readonly isNarrowed?: boolean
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
    const chosen =
      named === undefined
        ? (config.playwright?.configs?.map((path) => posix.join(folder, path)) ?? (below.length > 0 ? below : found))
        : inFolder.length > 0
          ? inFolder
          : [named]
    const configs = options.only === "steps" ? [] : chosen
    const only =
      options.only ?? (takeConfig(options.playwrightArgs ?? []).config === undefined ? undefined : "playwright")
    const { branch, tree } = snapshot
    const isCommitted = Object.keys(tree.dirty).every((path) => snapshot.ignored.has(path))
    const isDefault =
      branch === undefined ? tree.commit === defaultBranch?.commit : branch === (defaultBranch?.name ?? branch)
    const { env } = options
    // Playwright gets an environment's variables as its own, where one such as NODE_OPTIONS would run a stranger's code.
    const configured =
      typeof env === "object" ? { ...env.environment, variables: undefined } : yield* chooseEnvironment(settings, env)
    const environmentName = typeof env === "object" ? env.name : nameOfEnvironment(settings, configured)
    const environment = yield* withPreview(configured, options, cwd)
    const stepHomes = only === "playwright" ? [] : yield* findHomes(root, settings, snapshot.files.keys(), options.env)
    const homes = yield* Effect.forEach(stepHomes, (home) => previewHome(home, options, cwd))
    const isLeftOut = (path: string) =>
      path.includes(".vera/tests/") && !homes.some((home) => path.startsWith(`${stepFolder(home.folder, "tests")}/`))
    const hasEverySuite = found.every((path) => configs.includes(path)) && ![...snapshot.files.keys()].some(isLeftOut)
    const layer = isCommitted && isDefault ? null : (branch ?? "HEAD")
    return {
      ...repository,
      cwd,
      settings,
      environment,
      environmentName,
      isServersEnvironment: typeof env === "object",
      defaultBranch,
      snapshot,
      configs,
      homes,
      hasEverySuite,
      isNarrowed: only !== undefined && !hasEverySuite,
      playwrightArgs: given.rest,
      layer
    }
  })

/** The adapters that need no server: tests from the repository, footprints from its cache. */
export const localStores = (
  { root, configs, homes, environment, snapshot }: Checkout,
  { onProgress }: WorkspaceOptions = {}
) =>
  Layer.merge(
    RepositoryCatalog({ root, configs, homes, environment, envFiles: [...snapshot.ignored], onProgress }),
    FileFootprintStore(root)
  )

/** A checkout with its tests and their footprints. */
export interface Workspace extends Checkout {
  readonly suites: ReadonlyArray<Suite>
  /** Step tests that `suites` leaves out, since the Playwright tests that they were imported from are in it. */
  readonly copies: ReadonlyArray<TestCase>
  readonly evidence: Evidence
  readonly outlines: Outlines
  readonly warnings: ReadonlyArray<string>
}

/** A `--project` in the settings says what the suite is, so the other projects' tests do not count. */
const scoped = (suite: Suite, { config }: Settings): Suite => {
  if (folderOfSuite(suite) !== undefined) return suite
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
    const inScope = all.map((suite) => scoped(suite, settings))
    const tests = inScope.flatMap((suite) => suite.tests)
    const running = new Set(tests.flatMap((test) => (test.isSkipped ? [] : test.id)))
    const isCopy = ({ copyOf }: TestCase) => copyOf !== undefined && running.has(copyOf)
    const suites = inScope
      .map((suite) => ({ ...suite, tests: suite.tests.filter((test) => !isCopy(test)) }))
      .filter((suite) => suite.tests.length > 0)
    if (suites.length === 0) {
      const message =
        configs.length > 0
          ? `There are no tests in ${configs.join(", ")}, so nothing can vouch for the app. Check "testDir" and "testMatch".`
          : 'There are no tests here: no step test in .vera/tests, and no playwright.config file in use. Write a step test, or start a suite with "npm init playwright@latest".'
      return yield* new VeraError({ code: "no_tests", message })
    }
    const copies = tests.filter(isCopy)
    return { ...checkout, suites, copies, evidence: new Evidence(layers), outlines: new Outlines(snapshot), warnings }
  })
