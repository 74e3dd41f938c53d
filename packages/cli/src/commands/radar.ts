import { ExitCode } from "@vera/core"
import { count } from "@vera/core/plain"
import type { CoverReport, RadarReport } from "@vera/sdk"
import * as Effect from "effect/Effect"
import { renderCover, renderRadar, renderWritten } from "../render/renderRadar.ts"
import { print, printJson, warn } from "../render/terminal.ts"
import { ask } from "./ask.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface CrawlFlags extends Flags {
  readonly role?: string | false
  readonly maxPages?: number
  readonly samples?: number
}

interface RadarFlags extends CrawlFlags {
  readonly accept?: true | ReadonlyArray<string>
  readonly reset?: boolean
  readonly local?: boolean
  readonly strict?: boolean
}

const crawlOptions = ({ role, maxPages, samples }: CrawlFlags) => ({
  role: role === false ? null : role,
  maxPages,
  samples
})

const noBaseline =
  "There was no baseline, so nothing was compared. In CI, keep .vera/cache/radar between jobs, or scan on a server."

const strictCode = ({ changes, unreached, isFirst }: RadarReport) =>
  changes.length > 0 ? ExitCode.failed : isFirst || unreached.length > 0 ? ExitCode.incomplete : ExitCode.clean

export const radar = (flags: RadarFlags) => {
  const { accept, reset, local, json, strict } = flags
  const options = { ...crawlOptions(flags), local }
  if (accept)
    return runCommand(
      flags,
      (vera) => vera.radar.accept({ ...options, only: accept === true ? [] : accept }),
      (accepted) =>
        json
          ? printJson({ accepted })
          : print([
              accepted.length > 0
                ? `Accepted the changes of ${count(accepted.length, "page")}.`
                : "No change waits to be accepted."
            ])
    )
  return runCommand(
    flags,
    (vera) => vera.radar.scan({ ...options, reset }),
    (report) => {
      const exitCode = strict ? strictCode(report) : ExitCode.clean
      const warnings = [...report.warnings, ...(strict && report.isFirst ? [noBaseline] : [])]
      for (const warning of warnings) warn(warning)
      if (json) printJson({ ...report, warnings, exitCode })
      else print(renderRadar(report))
      process.exitCode = exitCode
    }
  )
}

export const cover = (flags: CrawlFlags & { readonly yes?: boolean }) => {
  const { json, yes } = flags
  let wasShown = false
  const show = (report: CoverReport) => {
    if (wasShown) return
    wasShown = true
    for (const warning of report.warnings) warn(warning)
    if (!json) print(renderCover(report))
  }
  const confirm = async (report: CoverReport) => {
    show(report)
    return /^y(es)?$/.test(await Effect.runPromise(ask(`Write ${count(report.proposals.length, "test")}? [y/N] `)))
  }
  return runCommand(
    flags,
    (vera) => vera.cover({ ...crawlOptions(flags), yes, confirm: process.stdin.isTTY && !json ? confirm : undefined }),
    (report) => {
      show(report)
      if (json) printJson(report)
      else print(renderWritten(report))
    }
  )
}
