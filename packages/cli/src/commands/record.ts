import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { fail } from "../render/fail.ts"
import { showImport } from "./import.ts"
import { type Flags, runCommand } from "./runCommand.ts"

/** Ctrl+C ends the recording and keeps it, so the outcome is shown before the interruption takes effect. */
export const record = (
  url: string | undefined,
  flags: Flags & { readonly name?: string; readonly role?: string | false }
) => {
  const stop = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stop.abort())
  const shown = Effect.match({
    onSuccess: showImport(flags),
    onFailure: ({ code, exitCode, message }: VeraError) => fail(flags.json, { code, exitCode, exitReason: message })
  })
  let isShown = false
  const done = () => {
    if (!isShown)
      fail(flags.json, { code: "interrupted", exitCode: 2, exitReason: "Stopped before the browser opened." })
  }
  const options = { url, name: flags.name, role: flags.role === false ? null : flags.role, stop: stop.signal }
  return runCommand(
    flags,
    (vera) =>
      Effect.uninterruptible(
        Effect.map(shown(vera.record(options)), () => {
          isShown = true
        })
      ),
    done,
    done
  )
}
