import type { VeraError } from "@vera/core"
import { InProcessVera, Vera } from "@vera/sdk"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { fail } from "../render/fail.ts"
import { progress } from "../render/terminal.ts"

export interface Flags {
  readonly json?: boolean
  readonly env?: string
  readonly baseUrl?: string
  readonly header?: Readonly<Record<string, string>>
  readonly sourceMaps?: string
  readonly only?: "steps" | "playwright"
  /** The exit code of every error, for a command whose codes are not those of `check`. */
  readonly errorExitCode?: number
  readonly playwrightArgs?: ReadonlyArray<string>
}

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const

/** Runs a use case to its end or until a signal, which lets it clean up first. A second signal does not wait. */
export const runCommand = async <A>(
  flags: Flags,
  use: (vera: Vera["Type"]) => Effect.Effect<A, VeraError>,
  render: (result: A) => void,
  onSignal = () =>
    fail(flags.json, { code: "interrupted", exitCode: 2, exitReason: "Interrupted before there was a verdict." })
): Promise<void> => {
  const controller = new AbortController()
  const stop = () => (controller.signal.aborted ? process.exit(2) : controller.abort())
  for (const signal of signals) process.on(signal, stop)
  const { env, only, playwrightArgs, baseUrl, header: headers, sourceMaps } = flags
  const preview = { baseUrl, headers, sourceMaps }
  const vera = InProcessVera({ ...preview, env, only, playwrightArgs, command: process.argv[2], onProgress: progress })
  const exit = await Effect.runPromiseExit(Effect.provide(Effect.flatMap(Vera, use), vera), {
    signal: controller.signal
  })
  for (const signal of signals) process.off(signal, stop)
  // A connection that a server never accepted cannot be aborted, and would hold the process for ten seconds more.
  setImmediate(() => process.stdout.write("", () => setTimeout(() => process.exit(), 1000).unref()))
  if (Exit.isSuccess(exit)) return render(exit.value)
  if (controller.signal.aborted) return onSignal()
  const error = Option.getOrUndefined(Cause.failureOption(exit.cause))
  if (!error) throw Cause.squash(exit.cause)
  fail(flags.json, { code: error.code, exitCode: flags.errorExitCode ?? error.exitCode, exitReason: error.message })
}
