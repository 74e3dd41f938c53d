import { hash } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { TestCatalog, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { cacheFile } from "./cacheFile.ts"
import { Listing } from "./listing/Listing.ts"
import { listSuite } from "./listing/listSuite.ts"
import { stampListing } from "./listing/stampListing.ts"
import { findConfigs } from "./playwright/findConfigs.ts"

export interface CatalogOptions {
  readonly root: string
  /** Repository-relative Playwright configs. By default, every `playwright.config.*` in the repository. */
  readonly configs?: ReadonlyArray<string> | undefined
  /** Added to the environment in which Playwright loads the specs. */
  readonly variables?: Readonly<Record<string, string>> | undefined
  readonly onProgress?: ((message: string) => void) | undefined
}

const Stamped = Schema.Struct({ stamp: Schema.String, listing: Listing })

const suiteOf = ({ root, variables = {}, onProgress }: CatalogOptions, config: string, files: ReadonlySet<string>) =>
  Effect.gen(function* () {
    if (!existsSync(join(root, config)))
      return yield* new VeraError({ code: "config_invalid", message: `There is no Playwright config at ${config}.` })
    const cache = cacheFile(root, `suites/${hash("sha1", config)}.json`)
    const stamp = (listing: Listing) => stampListing(root, listing, files, { ...process.env, ...variables })
    const cached = cache.read(Stamped)
    if (cached && cached.stamp === stamp(cached.listing)) return cached.listing.suite
    onProgress?.(`Listing the tests of ${config}`)
    const listing = yield* listSuite(root, config, variables)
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
