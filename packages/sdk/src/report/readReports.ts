import { readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { ErrorReport, ExitCode, Report, type Verdict } from "@vera/core"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { incomplete } from "../run/judgeResults.ts"

const maxBytes = 200 * 2 ** 20
const decode = Schema.decodeUnknownEither(Schema.parseJson(Schema.Union(Report, ErrorReport)))

export interface ReadReports {
  readonly reports: ReadonlyArray<Report>
  /** One for each file that holds no report: its command stopped early, or it is missing or cut short. */
  readonly faults: ReadonlyArray<Verdict>
}

const readReport = (file: string): Report | Verdict => {
  const fault = (what: string) => incomplete(`${file} ${what}`)
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (size === undefined) return fault("is missing. Did its job finish?")
  if (size > maxBytes) return fault(`is larger than ${maxBytes / 2 ** 20} MB.`)
  const text = new TextDecoder().decode(readFileSync(file))
  if (text.includes("\0"))
    return fault("is not UTF-8 text. PowerShell 5 writes UTF-16 for >: use Out-File -Encoding utf8.")
  if (!text.trim()) return fault("is empty. Did its job finish?")
  const document = Either.getOrUndefined(decode(text))
  if (!document) return fault('is not a whole document of "check --json" or "test --json".')
  if (!("code" in document)) return document
  return { exitCode: document.exitCode === 1 ? ExitCode.usage : ExitCode.incomplete, exitReason: document.exitReason }
}

/** Reads what `check --json` and `test --json` printed. A folder stands for the JSON files below it. */
export const readReports = (paths: ReadonlyArray<string>): ReadReports => {
  const read = paths.flatMap((path): Array<Report | Verdict> => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [readReport(path)]
    const files = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"))
    if (files.length === 0) return [incomplete(`${path} holds no JSON file.`)]
    return files.sort().map((name) => readReport(join(path, name)))
  })
  return {
    reports: read.filter((it): it is Report => "results" in it),
    faults: read.filter((it) => !("results" in it))
  }
}
