import { VeraError } from "@vera/core"
import { ApiError } from "@vera/sdk/api"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { reasonOf } from "../database/Database.ts"
import { type SettingsInput, settingsFrom } from "../settings/Settings.ts"

/** Flags come before environment variables. */
export const settingsWith = (flags: SettingsInput): SettingsInput => ({ ...settingsFrom(process.env), ...flags })

/** Runs a command until it ends or a signal comes. A second signal ends the process at once. */
export const runCommand = async <E>(command: Effect.Effect<void, E>, { json = false, isService = false } = {}) => {
  const stop = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => (stop.signal.aborted ? process.exit(130) : stop.abort()))
  // A closed pipe must not end the server.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})
  const exit = await Effect.runPromiseExit(command, { signal: stop.signal })
  process.exitCode = 0
  if (exit._tag === "Failure" && Cause.isInterruptedOnly(exit.cause)) process.exitCode = isService ? 0 : 130
  else if (exit._tag === "Failure") {
    const error = Cause.squash(exit.cause)
    const isKnown = error instanceof VeraError || error instanceof ApiError
    const { code, message } = isKnown ? error : { code: "internal", message: `vera-server failed: ${reasonOf(error)}` }
    if (json) console.log(JSON.stringify({ code, message }))
    console.error(message)
    process.exitCode = error instanceof VeraError ? error.exitCode : isKnown ? 1 : 2
  }
}
