import { type FaultKind, faultKinds } from "@vera/sdk"
import { fail } from "../render/fail.ts"
import { renderAudit } from "../render/renderAudit.ts"
import { print, printJson, warn } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface AuditFlags extends Flags {
  readonly faults: number
  readonly seed: number
  readonly kinds?: ReadonlyArray<string>
  readonly build?: string
  readonly timeout: number
}

const isKind = (name: string): name is FaultKind => faultKinds.some((kind) => kind === name)

export const auditMap = (flags: AuditFlags) => {
  const { faults, seed, kinds, build, timeout, json } = flags
  const unknown = kinds?.find((name) => !isKind(name))
  if (unknown) {
    const exitReason = `There is no kind of fault "${unknown}". The kinds are ${faultKinds.join(", ")}.`
    return fail(json, { code: "usage", exitCode: 1, exitReason })
  }
  return runCommand(
    flags,
    (vera) => vera.auditMap({ faults, seed, kinds: kinds?.filter(isKind), build, timeoutMs: timeout * 1000 }),
    (report) => {
      for (const warning of report.warnings) warn(warning)
      if (json) printJson(report)
      else print(renderAudit(report, performance.now()))
      process.exitCode = report.exitCode
    }
  )
}
