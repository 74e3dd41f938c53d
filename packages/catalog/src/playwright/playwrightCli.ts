import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"

/** The absolute path of the command line script of the Playwright that `config` imports. */
export const playwrightCli = (root: string, config: string): Effect.Effect<string, VeraError> => {
  const cliOf = (name: string) =>
    Effect.try(() => join(dirname(createRequire(join(root, config)).resolve(`${name}/package.json`)), "cli.js"))
  return Effect.firstSuccessOf(["@playwright/test", "playwright"].map(cliOf)).pipe(
    Effect.mapError(
      () =>
        new VeraError({
          code: "playwright_missing",
          message: `Playwright is not installed for ${config}. Install the dependencies of its folder, for example with "npm install".`
        })
    )
  )
}
