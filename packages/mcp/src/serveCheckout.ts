import { runToPromise, type VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { checkoutToolbox } from "./checkout/checkoutToolbox.ts"
import { answerStdio } from "./protocol/bindTools.ts"

const StderrLogger = Logger.replace(Logger.defaultLogger, Logger.withConsoleError(Logger.logfmtLogger))

/** Serves a checkout's tools on stdin and stdout. When stdin ends, it cancels the runs under way and closes the browser. */
export const serveCheckoutEffect = ({
  cwd
}: {
  readonly cwd?: string | undefined
} = {}): Effect.Effect<void, VeraError> =>
  checkoutToolbox(cwd).pipe(Effect.flatMap(answerStdio), Effect.scoped, Effect.provide(StderrLogger))

export const serveCheckout = (options: { readonly cwd?: string; readonly signal?: AbortSignal } = {}): Promise<void> =>
  runToPromise(serveCheckoutEffect(options), options.signal)
