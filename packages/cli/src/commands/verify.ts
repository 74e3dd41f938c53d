import type { ReportFiles } from "@vera/sdk/report"
import { renderVerification } from "../render/renderVerification.ts"
import { print, printJson, warn } from "../render/terminal.ts"
import { readSteps } from "./readSteps.ts"
import { type Flags, runCommand } from "./runCommand.ts"
import { withReports } from "./withReports.ts"

interface VerifyFlags extends Flags, ReportFiles {
  readonly steps?: string
  readonly test?: string
  readonly project?: string
  readonly role?: string
  readonly label?: string
  readonly baseUrl?: string
  readonly retries?: number
}

const statuses = ["passed", "failed", "error"] as const

export const verify = async (flags: VerifyFlags) => {
  const { test, project, role, label, baseUrl, retries } = flags
  const steps = await readSteps(flags.steps)
  await runCommand(
    { ...flags, errorExitCode: 2 },
    (vera) =>
      withReports(
        vera.verify({
          steps,
          test,
          project,
          role,
          label,
          baseUrl,
          retries,
          onOutput: (text) => void process.stderr.write(text)
        }),
        flags,
        (report) => ({ ...report, results: [report], status: statuses[report.exitCode], isByStep: true })
      ),
    (report) => {
      for (const warning of report.warnings) warn(warning)
      if (flags.json) printJson(report)
      else print(renderVerification(report, performance.now()))
      process.exitCode = report.exitCode
    }
  )
}
