import { resolve } from "node:path"
import { ExitCode, gravest, isSameHead, type Report, RunStore, type SelectedTest, VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { type AnalysisOptions, analyse, headOf, listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { RunOptions } from "../run/runTests.ts"
import { TestRunner } from "../run/TestRunner.ts"
import { emptyShard, planShard, type ShardOptions } from "../shard/planShard.ts"
import { withTriage } from "../triage/withTriage.ts"

export interface CheckRunOptions extends AnalysisOptions, RunOptions, ShardOptions {
  /** A file of what `check --json` printed for this same code. Its selection is used, and none is worked out. */
  readonly selection?: string | undefined
  /** Runs the selected tests. */
  readonly run?: boolean | undefined
  /** Runs step tests on this machine, although there is a server. */
  readonly local?: boolean | undefined
  /** Runs every test, and reports the failures that selection would have missed. */
  readonly shadow?: boolean | undefined
  /** Receives the selection before any test runs. */
  readonly onSelected?: ((report: Report) => void) | undefined
}

/** Tests that failed in recent runs go first; the selection's own order holds among the rest. */
const likeliestFirst = (tests: ReadonlyArray<SelectedTest>) =>
  Effect.gen(function* () {
    const runs = tests.length > 1 ? yield* Effect.flatMap(RunStore, (store) => store.recent(3)) : []
    const failed = new Set(runs.flatMap((run) => run.results.flatMap((it) => (it.status === "failed" ? it.id : []))))
    return tests.map((test) => test.id).sort((a, b) => Number(failed.has(b)) - Number(failed.has(a)))
  })

/** Runs the tests of a selection, and gives one verdict on both. */
export const runSelection = (workspace: Workspace, selection: Report, options: CheckRunOptions) =>
  Effect.gen(function* () {
    const selected = yield* likeliestFirst(selection.tests)
    const all = options.shadow ? [...new Set([...selected, ...listTests(workspace.suites).keys()])] : selected
    const { base, files, shadow, alwaysRunTags } = options
    const question = options.selection ? selection.tests : [selection.base ?? base, files, shadow, alwaysRunTags]
    const durations = new Map(
      selection.tests.flatMap((it) => (it.durationMs === undefined ? [] : [[it.id, it.durationMs]]))
    )
    const { tests, shard } = planShard(workspace, options, question, all, durations)
    const unreached = selection.changes.filter(
      (change) => change.effect === "unreached" || change.unreached.length > 0
    ).length
    const caveat = unreached > 0 ? ` No test reaches changes in ${count(unreached, "file")}.` : ""
    if (tests.length === 0) {
      const exitReason = shard?.planned.length
        ? emptyShard
        : unreached > 0
          ? `No test was run.${caveat}`
          : "No test was run: nothing changed that a test depends on."
      return { ...selection, shard, ...gravest({ exitCode: ExitCode.clean, exitReason }, selection) }
    }
    const inApp = new Set(
      selection.tests.flatMap((test) => test.reasons.flatMap((it) => (it.kind === "test" ? [] : (it.path ?? []))))
    )
    const changed = [...inApp].filter((path) => workspace.snapshot.files.has(path))
    const run = yield* (yield* TestRunner).run(workspace, { tests, changed, selection }, options)
    const isSelected = new Set(selected)
    const missed = run.results.flatMap(({ id, status }) => (status === "failed" && !isSelected.has(id) ? id : []))
    const unproven =
      run.app?.build === "unverified" && changed.length > 0
        ? ` Nothing shows that the app has the changes: ${run.app.detail}.`
        : ""
    const report: Report = {
      ...selection,
      ...run,
      shard,
      ...(options.shadow && { missed }),
      warnings: [...selection.warnings, ...run.warnings],
      ...gravest(
        {
          exitCode: run.exitCode,
          exitReason: run.exitReason + (run.exitCode === ExitCode.clean ? unproven + caveat : "")
        },
        { exitCode: selection.exitCode, exitReason: selection.exitReason }
      )
    }
    return yield* withTriage(workspace, report)
  })

const frozenSelection = ({ cwd, snapshot, environmentName }: Workspace, file: string) =>
  Effect.gen(function* () {
    const { readReports } = yield* Effect.promise(() => import("../report/readReports.ts"))
    const {
      reports: [report],
      faults: [fault]
    } = readReports([resolve(cwd, file)])
    const refuse = (message: string) => new VeraError({ code: "run_failed", message })
    if (!report) return yield* refuse(`There is no selection to run. ${fault?.exitReason}`)
    if (!report.footprints || report.results.length > 0 || report.shard)
      return yield* refuse(`${file} is no selection. Make one with "check --json", without --run.`)
    if (!isSameHead(report.head, headOf(snapshot)))
      return yield* refuse(`${file} is the selection for other code than this. Make it again at this commit.`)
    if (report.environment !== environmentName)
      return yield* refuse(`${file} is the selection for another environment. Make it again with this run's --env.`)
    return report
  })

export const checkChanges = (workspace: Workspace, options: CheckRunOptions) =>
  Effect.gen(function* () {
    const selection = yield* options.selection
      ? frozenSelection(workspace, options.selection)
      : Effect.map(analyse(workspace, options), (it): Report => ({ ...it, environment: workspace.environmentName }))
    options.onSelected?.(selection)
    return options.run || options.shadow ? yield* runSelection(workspace, selection, options) : selection
  })
