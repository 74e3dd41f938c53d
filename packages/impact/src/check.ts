import type { Report, VeraError } from "@vera/core"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import { type AnalysisOptions, analyse } from "./analyse.ts"
import { loadWorkspace, localStores, openCheckout, type WorkspaceOptions } from "./Workspace.ts"

export interface CheckOptions extends WorkspaceOptions, AnalysisOptions {}

/** The tests that a change needs, and why, from the footprints in the repository's cache. It runs no test. */
export const checkEffect = (options: CheckOptions = {}): Effect.Effect<Report, VeraError> =>
  Effect.gen(function* () {
    const checkout = yield* openCheckout(options)
    const workspace = yield* Effect.provide(loadWorkspace(checkout), localStores(checkout, options))
    return yield* analyse(workspace, options)
  })

/** `checkEffect` for callers who do not use Effect. Rejects with a `VeraError`. */
export const check = (options: CheckOptions & { readonly signal?: AbortSignal } = {}): Promise<Report> =>
  runToPromise(checkEffect(options), options.signal)
