import { resolve } from "node:path"
import { ExitCode, FootprintStore, type Report, RunStore, type TestResult, VeraError, variantKey } from "@vera/core"
import { analyse, Evidence, headOf, listTests, projectFilter, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { testSuite } from "../check/testSuite.ts"
import { readReports } from "../report/readReports.ts"
import { readQuarantine } from "../run/quarantine.ts"
import type { RunOptions } from "../run/runTests.ts"
import { judgeRelease, type ReleaseEvidence } from "./judgeRelease.ts"

export interface ReleaseOptions extends RunOptions {
  /** The last release. */
  readonly base: string
  /** Runs the whole suite first. */
  readonly run?: boolean | undefined
  /** Files or folders of what `test --json` and `check --json` printed in other jobs. */
  readonly results?: ReadonlyArray<string> | undefined
}

const mostRuns = 50

type Witness = Pick<Report, "head" | "doubt"> & { readonly results: ReadonlyArray<TestResult> }

/** A run in doubt, such as one against a stale build, can show a failure but not a pass. */
const outcomesOf = ({ head, doubt, results }: Witness): ReleaseEvidence["outcomes"] =>
  results.flatMap(({ id, variants }) =>
    variants.flatMap(({ status, ...variant }) =>
      doubt && status !== "failed" ? [] : { head, test: id, variant: variantKey(variant), status }
    )
  )

/** Gathers the evidence on the commit that is checked out, and judges it. */
export const checkRelease = (
  workspace: Workspace,
  options: ReleaseOptions,
  issues: Effect.Effect<ReleaseEvidence["issues"]>
) =>
  Effect.gen(function* () {
    const { settings, snapshot, cwd } = workspace
    const head = headOf(snapshot)
    const { reports, faults } = readReports((options.results ?? []).map((path) => resolve(cwd, path)))
    if (faults[0]) return yield* new VeraError({ code: "run_failed", message: faults[0].exitReason })
    let impact = yield* analyse(workspace, { base: options.base })
    if (impact.exitCode === ExitCode.incomplete)
      return yield* new VeraError({ code: "run_failed", message: impact.exitReason })
    if (options.run && !head.edits) {
      yield* testSuite(workspace, options)
      const { layers } = yield* Effect.flatMap(FootprintStore, (store) => store.load)
      impact = yield* analyse({ ...workspace, evidence: new Evidence(layers) }, { base: options.base })
    }
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const witnesses = [
      ...runs.flatMap(({ commit, edits, verification, ...run }) =>
        commit && !verification ? { ...run, head: { commit, edits } } : []
      ),
      ...reports
    ].sort((a, b) => (a.startedAtMs ?? 0) - (b.startedAtMs ?? 0))

    const listed = [...listTests(workspace.suites).values()]
    const { entries } = readQuarantine(
      settings.quarantine,
      listed.map((it) => it.test),
      Date.now()
    )
    const isWanted = projectFilter(workspace.playwrightArgs)
    const tests = listed.flatMap(({ test, variants }) => {
      const wanted = variants.filter((it) => test.kind === "steps" || isWanted(it.project)).map(variantKey)
      return wanted.length > 0 ? { id: test.id, variants: wanted, isQuarantined: entries.has(test.id) } : []
    })
    // Without footprints, every change would look as if no test reached it, or as if all did.
    const isMapped = (impact.footprints?.missing ?? 0) < impact.totalTests
    return judgeRelease(
      {
        head,
        tests,
        outcomes: witnesses.flatMap(outcomesOf),
        impact: isMapped ? impact : undefined,
        issues: yield* issues
      },
      settings.config.release
    )
  })
