import {
  type AppReport,
  byGravity,
  ExitCode,
  gravest,
  isSameHead,
  type Report,
  type TestResult,
  type Verdict
} from "@vera/core"
import { count, uniqueBy } from "@vera/core/plain"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"
import { incomplete, judgeResults } from "../run/judgeResults.ts"
import { noSelection } from "./noSelection.ts"
import type { ReadReports } from "./readReports.ts"

/** A test that several reports hold, as a set-up test is, keeps its gravest result. */
const gravestResults = (results: ReadonlyArray<TestResult>) => {
  const kept = new Map<string, TestResult>()
  for (const result of results) {
    const other = kept.get(result.id)
    if (!other || byGravity(result, other) < 0) kept.set(result.id, result)
  }
  return [...kept.values()]
}

const plannedBy = (report: Report) => report.shard?.planned ?? report.tests.map((test) => test.id)

const missingShards = (reports: ReadonlyArray<Report>): Array<Verdict> => {
  const shards = reports.flatMap((report) => report.shard ?? [])
  // Each project of a matrix is split on its own, and has the same tests as the others.
  const splitOf = ({ total, projects }: (typeof shards)[number]) => JSON.stringify([total, projects])
  return uniqueBy(shards, splitOf).flatMap((split) => {
    const { total, projects = [] } = split
    const present = new Set(shards.flatMap((shard) => (splitOf(shard) === splitOf(split) ? shard.index : [])))
    const scope = projects.length > 0 ? ` for ${projects.join(", ")}` : ""
    const absent = Array.from({ length: total }, (_, at) => at + 1).filter((index) => !present.has(index))
    return absent.length > 0 ? incomplete(`There is no report of shard ${absent.join(", ")} of ${total}${scope}.`) : []
  })
}

const unrunTests = (reports: ReadonlyArray<Report>): Array<Verdict> => {
  const ran = new Set(reports.flatMap((it) => it.results.map((result) => result.id)))
  const unrun = uniqueBy(reports.flatMap(plannedBy)).filter((id) => !ran.has(id)).length
  const advice = reports.some((it) => it.shard)
    ? `No shard ran ${count(unrun, "selected test")}. Give every shard the same map, or one --selection.`
    : `Nothing ran ${count(unrun, "selected test")}. Give "check" --run.`
  return unrun > 0 ? [incomplete(advice)] : []
}

/** Every URL, and the least that is known of any build. */
export const mergeApps = (apps: ReadonlyArray<AppReport>) => {
  const [worst] = ["stale", "unverified", "verified"].flatMap((build) => apps.filter((app) => app.build === build))
  return worst && { ...worst, urls: uniqueBy(apps.flatMap((app) => app.urls)) }
}

const empty: Report = {
  ...noSelection,
  totalTests: 0,
  results: [],
  warnings: [],
  ...incomplete("There is no report.")
}

/**
 * One report from those of shards. It is clean only if they are of one commit and, in each of their environments,
 * together ran all that was planned.
 */
export const mergeReports = ({ reports, faults }: ReadReports): Report => {
  const [first] = reports
  if (!first) return { ...empty, ...gravest(faults[0] ?? empty, ...faults) }
  const all = <A>(pick: (report: Report) => ReadonlyArray<A> | A | undefined) => reports.flatMap((it) => pick(it) ?? [])
  const results = gravestResults(all((it) => it.results))
  const environments = uniqueBy(reports.map((it) => it.environment ?? ""))
  const inEach = (judge: (reports: ReadonlyArray<Report>) => Array<Verdict>) =>
    environments.flatMap((name) =>
      judge(reports.filter((it) => (it.environment ?? "") === name)).map((it) =>
        environments.length > 1 ? incomplete(`${name ? `In "${name}"` : "With no --env"}: ${it.exitReason}`) : it
      )
    )
  const isOneHead = reports.every((it) => isSameHead(it.head, first.head))
  const isWhole = reports.length === 1 && !first.shard
  const { exitCode, exitReason } = gravest(
    isWhole || (results.length === 0 && !first.shard) || all(plannedBy).length + results.length === 0
      ? first
      : results.length > 0
        ? judgeResults(results, [])
        : { exitCode: ExitCode.clean, exitReason: "" },
    ...faults,
    ...(isOneHead ? [] : [incomplete("The reports are of different code.")]),
    ...inEach(missingShards),
    ...reports,
    ...inEach(unrunTests)
  )
  const app = mergeApps(all((it) => it.app))
  const doubts = [
    ...all((it) => it.doubt),
    ...(environments.length > 1 ? ["The results are of several environments."] : []),
    ...(!isOfUnknownCode(app) && reports.some((it) => isOfUnknownCode(it.app))
      ? ["Some results are of an app that does not show its commit."]
      : [])
  ]
  const missed = reports.some((it) => it.missed) ? uniqueBy(all((it) => it.missed)) : undefined
  return {
    ...first,
    // A release may take the merged report as evidence.
    head: isOneHead ? first.head : undefined,
    environment: environments.length === 1 ? first.environment : undefined,
    doubt: doubts[0],
    tests: uniqueBy(
      all((it) => it.tests),
      (test) => test.id
    ),
    results,
    shard: undefined,
    app,
    recorded: reports.reduce((sum, it) => sum + (it.recorded ?? 0), 0),
    missed,
    warnings: uniqueBy(all((it) => it.warnings)),
    exitCode,
    exitReason
  }
}
