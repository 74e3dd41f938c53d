import { hash } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { TestCatalog, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { cacheFile, trusted } from "./cacheFile.ts"
import type { Listing } from "./listing/Listing.ts"
import { listSuite } from "./listing/listSuite.ts"
import { stampListing } from "./listing/stampListing.ts"
import { findConfigs } from "./playwright/findConfigs.ts"
import { playwrightEnv, type SecretSources } from "./secrets/secretsOf.ts"
import { listStepSuite, type StepHome } from "./steps/listStepSuite.ts"

export interface CatalogOptions extends SecretSources {
  /** Repository-relative Playwright configs. By default, every `playwright.config.*` in the repository. */
  readonly configs?: ReadonlyArray<string> | undefined
  /** Where there are step tests. */
  readonly homes?: ReadonlyArray<StepHome> | undefined
  readonly onProgress?: ((message: string) => void) | undefined
}

const listingVersion = 1
const Stamped = trusted<{ readonly stamp: string; readonly listing: Listing }>()

const suiteOf = (options: CatalogOptions, config: string, files: ReadonlySet<string>) =>
  Effect.gen(function* () {
    const { root, environment, onProgress } = options
    if (!existsSync(join(root, config)))
      return yield* new VeraError({ code: "config_invalid", message: `There is no Playwright config at ${config}.` })
    const cache = cacheFile(root, `suites/${hash("sha1", config)}-${listingVersion}.json`)
    const stamp = (listing: Listing) => stampListing(root, listing, files, playwrightEnv(environment))
    const cached = cache.read(Stamped)
    if (cached?.listing && cached.stamp === stamp(cached.listing)) return cached.listing.suite
    onProgress?.(`Listing the tests of ${config}`)
    const listing = yield* listSuite(options, config)
    // Specs that git ignores are generated: a new one would go unnoticed.
    if (listing.suite.tests.every((test) => files.has(test.file))) cache.write({ stamp: stamp(listing), listing })
    return listing.suite
  })

const mostProblemLines = 100

const stepSuiteOf = (root: string, home: StepHome) =>
  Effect.gen(function* () {
    const { suite, unreadable } = yield* Effect.promise(() => listStepSuite(root, home))
    if (unreadable.size === 0) return suite
    const lines = [...unreadable.values()].flat().slice(0, mostProblemLines)
    const what = unreadable.size === 1 ? "A step file" : `${unreadable.size} step files`
    return yield* new VeraError({ code: "tests_unreadable", message: [`${what} cannot be read.`, ...lines].join("\n") })
  })

/** The tests that a repository holds. Playwright is asked, and a step file parsed, only when the answer could differ. */
export const RepositoryCatalog = (options: CatalogOptions) =>
  Layer.succeed(TestCatalog, {
    suites: (files) =>
      Effect.all(
        [
          // Step tests go first: they are the quicker to tell of a failure.
          ...(options.homes ?? []).map((home) => stepSuiteOf(options.root, home)),
          ...(options.configs ?? findConfigs(files)).map((config) => suiteOf(options, config, files))
        ],
        { concurrency: 4 }
      )
  })
