import type { Report } from "@vera/core"
import { describeFailure } from "../report/describeFailure.ts"
import { groupFailures } from "../report/groupFailures.ts"
import { type Place, placeFinder } from "../report/placeFinder.ts"
import { oneLine, printable } from "../report/printable.ts"
import { titleOf } from "../report/titleOf.ts"
import { isExcused } from "../run/quarantine.ts"

/** GitHub shows no more of one level for a step. */
const mostPerLevel = 10

const annotation = (level: string, title: string, message: string, place?: Place) => {
  const properties = Object.entries({ ...place, title: oneLine(title, 200) }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${`${value}`.replace(/[%\r\n:,]/g, encodeURIComponent)}`
  )
  return `::${level} ${properties.join()}::${printable(message, 3000).replace(/[%\r\n]/g, encodeURIComponent)}`
}

/** Workflow commands, one a line: an error for each cause of failure, and warnings for what passed with a doubt. */
export const toAnnotations = (report: Report): Array<string> => {
  const placeOf = placeFinder(report)
  const errors = groupFailures(report.results).map(([first, ...others]) => {
    const title = `${titleOf(first)}${others.length > 0 ? ` and ${others.length} more` : ""}`
    const cause = first.triage ? `${first.triage.label}: ${first.triage.cause}\n` : ""
    return annotation("error", title, cause + describeFailure(first), placeOf(first))
  })
  const doubts = report.results.flatMap((result) => {
    if (result.status !== "flaky" && !isExcused(result)) return []
    const why = isExcused(result) ? `Failed in quarantine: ${result.quarantine?.reason}` : "Passed only on a retry."
    return annotation("warning", titleOf(result), why, placeOf(result))
  })
  const unreached = report.changes.flatMap(({ path, unreached }) =>
    unreached.map(({ name, line }) => annotation("notice", "No test reached this", name, { file: path, line }))
  )
  const verdict = report.exitCode !== 0 && errors.length === 0 ? [annotation("error", "Vera", report.exitReason)] : []
  return [[...verdict, ...errors], doubts, unreached].flatMap((level) => level.slice(0, mostPerLevel))
}
