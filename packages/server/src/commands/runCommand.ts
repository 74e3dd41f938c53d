import { VeraError } from "@vera/core"
import { ApiError, reasonOf } from "@vera/sdk/api"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { lostConnection } from "../database/lostConnection.ts"
import { type SettingsInput, settingsFrom } from "../settings/Settings.ts"

/** Flags come before environment variables. */
export const settingsWith = (flags: SettingsInput): SettingsInput => ({ ...settingsFrom(process.env), ...flags })

export const failureOf = (cause: Cause.Cause<unknown>): Pick<VeraError, "code" | "message"> => {
  const thrown = Cause.squash(cause)
  const error = lostConnection(thrown) ?? thrown
  if (error instanceof VeraError) return { code: error.code, message: error.message }
  if (error instanceof ApiError) return { code: "usage", message: error.message }
  return { code: "run_failed", message: `vera-server failed: ${reasonOf(error)}` }
}

/** Runs a command until it ends or a signal comes. A second signal ends the process at once. */
export const runCommand = async <E>(command: Effect.Effect<void, E>, { json = false, isService = false } = {}) => {
  const stop = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => (stop.signal.aborted ? process.exit(130) : stop.abort()))
  // A closed pipe must not end the server.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})
  const exit = await Effect.runPromiseExit(command, { signal: stop.signal })
  if (exit._tag === "Success") process.exitCode = 0
  else if (Cause.isInterruptedOnly(exit.cause)) process.exitCode = isService ? 0 : 130
  else {
    const failure = failureOf(exit.cause)
    if (json) console.log(JSON.stringify(failure))
    console.error(failure.message)
    process.exitCode = new VeraError(failure).exitCode
  }
}
