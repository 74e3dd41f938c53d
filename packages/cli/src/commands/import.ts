import type { ImportReport } from "@vera/sdk"
import { renderImport } from "../render/renderImport.ts"
import { print, printJson } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"

export const showImport = (flags: Flags) => (report: ImportReport) => {
  if (flags.json) printJson(report)
  else print(renderImport(report))
  process.exitCode = report.exitCode
}

export const importSuite = (
  format: string,
  paths: ReadonlyArray<string>,
  flags: Flags & { readonly dryRun?: boolean }
) => runCommand(flags, (vera) => vera.import({ format, paths, dryRun: flags.dryRun }), showImport(flags))
