import * as Effect from "effect/Effect"
import { showImport } from "./import.ts"
import { type Flags, runCommand } from "./runCommand.ts"

export const record = (url: string | undefined, flags: Flags & { readonly name?: string; readonly role?: string }) => {
  // Ctrl+C ends the recording and keeps it.
  const stop = new AbortController()
  process.once("SIGINT", () => stop.abort())
  return runCommand(
    flags,
    (vera) => Effect.uninterruptible(vera.record({ url, name: flags.name, role: flags.role, stop: stop.signal })),
    showImport(flags)
  )
}
