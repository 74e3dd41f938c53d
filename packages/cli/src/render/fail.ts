import type { ErrorReport } from "@vera/core"
import { paintStderr, printJson } from "./terminal.ts"

/** Ends a command that has no report to give. */
export const fail = (json: boolean | undefined, error: ErrorReport): void => {
  process.stderr.write(`${paintStderr("red", "Error:")} ${error.exitReason}\n`)
  if (json) printJson(error)
  process.exitCode = error.exitCode
}
