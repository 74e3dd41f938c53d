import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { playwrightEnv } from "@vera/catalog"
import { type Environment, originHeaders, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"

/** Without its headers or its maps a run would fail every test, or record nothing, and not say why. */
export const checkPreview = (root: string, environment: Environment): Effect.Effect<unknown, VeraError> =>
  environment.sourceMaps && !existsSync(resolve(root, environment.sourceMaps))
    ? new VeraError({ code: "usage", message: `There is no folder of source maps at ${environment.sourceMaps}.` })
    : Effect.try({
        try: () => originHeaders(environment, playwrightEnv(environment)),
        catch: (error) => error as VeraError
      })
