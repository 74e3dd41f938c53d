import type { Report } from "@vera/core"
import { count } from "@vera/core/plain"
import { summarise } from "@vera/sdk"
import type { ReportFiles } from "@vera/sdk/report"
import { renderFootprints, renderSelection, renderTests, renderUnreached } from "../render/renderSelection.ts"
import { renderVerdict } from "../render/renderVerdict.ts"
import { print, printJson, progress, warn } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"
import { withReports } from "./withReports.ts"

export interface RunFlags extends Flags, ReportFiles {
  readonly workers?: number
  readonly retries?: number
  readonly shard?: { readonly index: number; readonly total: number }
  readonly timeout: number
}

interface CheckFlags extends RunFlags {
  readonly base?: string
  readonly files?: ReadonlyArray<string>
  readonly selection?: string
  readonly run?: boolean
  readonly local?: boolean
  readonly shadow?: boolean
  readonly strict?: boolean
  readonly withAlwaysRun?: boolean
  readonly alwaysRunTag?: ReadonlyArray<string>
}

export const runOptions = ({ shard, timeout, workers, retries }: RunFlags) => ({
  shard,
  workers,
  retries,
  timeoutMs: timeout * 1000,
  onOutput: (text: string) => void process.stderr.write(text)
})

const conclude = ({ json }: Flags, report: Report, lines: () => Array<string>) => {
  for (const warning of report.warnings) warn(warning)
  if (json) printJson(report)
  else print(lines())
  process.exitCode = report.exitCode
}

export const test = (filters: ReadonlyArray<string>, flags: RunFlags) =>
  runCommand(
    flags,
    (vera) => withReports(vera.test({ filters, ...runOptions(flags) }), flags, summarise),
    (report) => conclude(flags, report, () => renderVerdict(report, performance.now()))
  )

export const testSuite = (suite: string, flags: RunFlags & { readonly baseUrl?: string }) =>
  runCommand(
    flags,
    (vera) => withReports(vera.testSuite({ suite, baseUrl: flags.baseUrl, ...runOptions(flags) }), flags, summarise),
    (report) => conclude(flags, report, () => renderVerdict(report, performance.now()))
  )

export const check = (flags: CheckFlags) => {
  const { base, files, selection, run, local, shadow, strict } = flags
  const alwaysRunTags = flags.withAlwaysRun ? (flags.alwaysRunTag ?? ["smoke"]) : []
  const onSelected = (report: Report) => {
    if (!flags.json) print(renderSelection(report))
    else if (run) progress(`${report.tests.length} of ${count(report.totalTests, "test")} selected`)
  }
  return runCommand(
    flags,
    (vera) =>
      withReports(
        vera.check({
          base,
          files,
          selection,
          run,
          local,
          shadow,
          strict,
          alwaysRunTags,
          onSelected,
          ...runOptions(flags)
        }),
        flags,
        summarise
      ),
    (report) => conclude(flags, report, () => renderVerdict(report, performance.now()))
  )
}

const renderAffected = (report: Report) => {
  const wide = report.changes.filter(({ effect }) => effect === "global" || effect === "blind" || effect === "inert")
  return [
    ...wide.map(({ path, effect, detail }) => `${path} is ${effect}: ${detail}.`),
    ...renderTests(`${report.tests.length} of ${count(report.totalTests, "test")} affected`, report),
    ...(report.tests.length === 0 ? ["No recorded test reaches it."] : []),
    ...renderUnreached(report),
    ...(report.footprints?.missing ? renderFootprints(report) : [])
  ]
}

export const affected = (files: ReadonlyArray<string>, flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.affected(files),
    (report) => conclude(flags, report, () => renderAffected(report))
  )
