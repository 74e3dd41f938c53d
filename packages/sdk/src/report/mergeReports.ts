import {
  byGravity,
  ExitCode,
  gravest,
  isSameHead,
  type Report,
  type TestResult,
  type Verdict,
  variantKey
} from "@vera/core"
import { count, uniqueBy } from "@vera/core/plain"
import * as Arr from "effect/Array"
import { incomplete, judgeResults } from "../run/judgeResults.ts"
import { mergeApps } from "./mergeApps.ts"
import { noSelection } from "./noSelection.ts"
import type { ReadReports } from "./readReports.ts"

const gravestOf = <A extends Pick<TestResult, "status">>(all: Arr.NonEmptyReadonlyArray<A>) =>
  all.reduce((kept, it) => (byGravity(it, kept) < 0 ? it : kept))

/** A test that several reports hold, as a set-up test or one in a matrix of projects, keeps each project's gravest result. */
const mergeResults = (results: ReadonlyArray<TestResult>) =>
  Object.values(Arr.groupBy(results, (it) => it.id)).map((all): TestResult => {
    const worst = gravestOf(all)
    const given = all.flatMap((it) => it.variants)
    const variants = Object.values(Arr.groupBy(given, variantKey)).map(gravestOf)
    if (variants.length === worst.variants.length && variants.length <= 1) return worst
    return { ...worst, variants, durationMs: variants.reduce((sum, it) => sum + it.durationMs, 0) }
  })

const plannedBy = (report: Report) => report.shard?.planned ?? report.tests.map((test) => test.id)

const countUnrun = (planning: ReadonlyArray<Report>, running: ReadonlyArray<Report>) => {
  const ran = new Set(running.flatMap((it) => it.results.map((result) => result.id)))
  return new Set(planning.flatMap(plannedBy).filter((id) => !ran.has(id))).size
}

/** Each project of a matrix is split on its own and has the same tests as the others, so it needs its own results. */
const judgeShards = (reports: ReadonlyArray<Report>): Array<Verdict> => {
  const shards = reports.flatMap(({ shard, ...report }) => (shard ? { ...report, shard } : []))
  const splits = Arr.groupBy(shards, ({ shard }) => JSON.stringify([shard.total, shard.projects]))
  return Object.values(splits).flatMap((split) => {
    const { total, projects = [] } = split[0].shard
    const scope = projects.length > 0 ? ` for ${projects.join(", ")}` : ""
    const absent = Arr.range(1, total).filter((index) => !split.some(({ shard }) => shard.index === index))
    if (absent.length > 0) return incomplete(`There is no report of shard ${absent.join(", ")} of ${total}${scope}.`)
    const unrun = countUnrun(split, split)
    const advice = "Give every shard the same map, or one --selection."
    return unrun > 0 ? incomplete(`No shard ran ${count(unrun, "selected test")}${scope}. ${advice}`) : []
  })
}

const judgeSelections = (reports: ReadonlyArray<Report>): Array<Verdict> => {
  const unrun = countUnrun(reports, reports)
  return unrun > 0 ? [incomplete(`Nothing ran ${count(unrun, "selected test")}. Give "check" --run.`)] : []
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
  const results = mergeResults(all((it) => it.results))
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
    ...inEach(judgeShards),
    ...reports,
    ...inEach(judgeSelections)
  )
  const { app, doubt: ofApps } = mergeApps(all((it) => it.app))
  const [doubt = environments.length > 1 ? "The results are of several environments." : ofApps] = all((it) => it.doubt)
  const missed = reports.some((it) => it.missed) ? uniqueBy(all((it) => it.missed)) : undefined
  return {
    ...first,
    // A release may take the merged report as evidence.
    head: isOneHead ? first.head : undefined,
    environment: environments.length === 1 ? first.environment : undefined,
    doubt,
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
