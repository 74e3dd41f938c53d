import type { Secrets } from "@vera/catalog/inside"
import type { Environment } from "@vera/core"
import { startApp } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { takeTurn } from "./takeTurn.ts"

/**
 * As `startApp`, for work that is no run. Whoever started the app stops it, under all who use it then, so runs wait for
 * this scope only if it did.
 */
export const startAppInTurn = (
  app: { readonly root: string; readonly environment: Environment },
  redactor: Secrets,
  onOutput: (text: string) => void = () => {}
) =>
  Effect.gen(function* () {
    if (!app.environment.start) return false
    const turn = yield* Scope.fork(yield* Effect.scope, ExecutionStrategy.sequential)
    yield* Scope.extend(takeTurn(app.root, onOutput), turn)
    const isOwnApp = yield* startApp(app, { ...process.env, ...app.environment.variables }, redactor)
    if (!isOwnApp) yield* Scope.close(turn, Exit.void)
    return isOwnApp
  })
