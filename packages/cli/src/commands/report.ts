import type { Report } from "@vera/core"
import { summarise } from "@vera/sdk"
import { mergeReports, readReports, toMarkdown, writeReports } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { plain, print, printJson, progress } from "../render/terminal.ts"
import { runCommand } from "./runCommand.ts"

interface ReportFlags {
  readonly json?: boolean
  readonly markdown?: boolean
  readonly comment: boolean
  readonly pr?: number
  readonly key: string
  readonly sourceUrl?: string
  readonly junit?: string
}

/** The lines for stdout. In GitHub Actions the report goes to the summary and the comment, and these annotate it. */
const publish = (report: Report, flags: ReportFlags) =>
  Effect.gen(function* () {
    const github = flags.markdown ? undefined : yield* Effect.promise(() => import("@vera/sdk/github"))
    const workflow = github?.readWorkflow(process.env)
    if (!github || !workflow) return [toMarkdown(report, flags).trimEnd()]
    const { annotations, notes } = yield* github.publishReport(report, workflow, flags)
    for (const note of notes) progress(plain(note))
    return annotations
  })

export const report = (files: ReadonlyArray<string>, flags: ReportFlags) =>
  runCommand(
    flags,
    () =>
      Effect.gen(function* () {
        const merged = mergeReports(readReports(files))
        yield* writeReports(summarise(merged), flags)
        return { merged, lines: yield* publish(merged, flags) }
      }),
    ({ merged, lines }) => {
      if (flags.json) printJson(merged)
      else print(lines)
      process.exitCode = merged.exitCode
    }
  )
