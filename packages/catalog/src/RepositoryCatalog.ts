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

export interface CatalogOptions extends SecretSources {
  /** Repository-relative Playwright configs. By default, every `playwright.config.*` in the repository. */
  readonly configs?: ReadonlyArray<string> | undefined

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

/** The tests that a repository holds. Playwright is asked again only when its answer could differ. */
export const RepositoryCatalog = (options: CatalogOptions) =>
  Layer.succeed(TestCatalog, {
    suites: (files) =>
      Effect.forEach(options.configs ?? findConfigs(files), (config) => suiteOf(options, config, files), {
        concurrency: 4
      })
  })
