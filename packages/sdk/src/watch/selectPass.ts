import { ExitCode, type Reason, type Report, type SelectedTest, type Tree, testName, type VeraError } from "@vera/core"
import { type AnalysisOptions, addNeeded, analyse, listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"

/** Where the last pass left off. */
export interface Baseline {
  readonly tree: Tree
  readonly branch: string | undefined
  readonly atMs: number
  /** The tests that it failed, or gave no trustworthy result for. */
  readonly owed: ReadonlyMap<string, Reason>
}

export const owing = (tests: ReadonlyArray<SelectedTest>): Baseline["owed"] =>
  new Map(tests.map(({ id }) => [id, { kind: "stale", detail: "the last pass left it unproven" }]))

/** A failure hides the lesser verdicts, so a failed pass proves its other tests only if nothing else was amiss. */
export const owedAfter = ({ exitCode, tests, results, app }: Report): Baseline["owed"] => {
  if (exitCode === ExitCode.clean) return new Map()
  const isTrusted = exitCode === ExitCode.failed && app?.build !== "stale"
  const owed = new Map(owing(tests))
  for (const { id, status } of results)
    if (status === "failed") owed.set(id, { kind: "failed", detail: "it failed when it last ran" })
    else if (isTrusted && status !== "error" && status !== "cancelled") owed.delete(id)
  return owed
}

/** The tests that some other run has seen more lately than the last pass, by the tree that it saw. */
const ranElsewhere = ({ evidence, snapshot }: Workspace, baseline: Baseline, among: ReadonlySet<string>) => {
  // On another branch, its own runs are nearer to the working directory than the last pass is.
  const isSameBranch = baseline.branch === snapshot.branch
  const rows = evidence.rows.filter(
    ({ test, recordedAtMs, layer }) =>
      among.has(test) &&
      (recordedAtMs > baseline.atMs ||
        (!isSameBranch && !baseline.owed.has(test) && (layer === null || layer === snapshot.branch)))
  )
  const newest = new Map(rows.toSorted((a, b) => a.recordedAtMs - b.recordedAtMs).map((it) => [it.test, it.tree]))
  const byTree = new Map<Tree, Set<string>>()
  for (const [test, tree] of newest) byTree.set(tree, (byTree.get(tree) ?? new Set<string>()).add(test))
  return byTree
}

/**
 * The tests of a pass. With `base`, those of the whole diff; else those of the changes since the last pass, or since
 * a test last ran if that was later. What the last pass left unproven is always among them.
 */
export const selectPass = (
  workspace: Workspace,
  baseline: Baseline,
  { base, alwaysRunTags }: Pick<AnalysisOptions, "base" | "alwaysRunTags">
): Effect.Effect<Report, VeraError> =>
  Effect.gen(function* () {
    let report = yield* analyse(workspace, { alwaysRunTags, ...(base ? { base } : { since: baseline.tree }) })
    const all = listTests(workspace.suites)
    const reasons = new Map(report.tests.map((test) => [test.id, [...test.reasons]]))
    const ofDiff = new Set(reasons.keys())
    for (const [id, reason] of baseline.owed) if (all.has(id) && !reasons.has(id)) reasons.set(id, [reason])

    const candidates = new Set([...reasons.keys()].filter((id) => !base || !ofDiff.has(id)))
    const { size } = reasons
    for (const [since, ids] of ranElsewhere(workspace, baseline, candidates)) {
      const later = yield* analyse(workspace, { since, alwaysRunTags })
      const needed = new Map(later.tests.map((test) => [test.id, test.reasons]))
      for (const id of ids) {
        const why = needed.get(id)
        if (why) reasons.set(id, [...why])
        else reasons.delete(id)
      }
      if (base || ids.size < size) continue
      report = later
      for (const [id, why] of needed) reasons.set(id, [...why])
    }

    const tests = [...addNeeded(all, reasons)].flatMap(([id, reasons]): SelectedTest | [] => {
      const test = all.get(id)?.test
      return test
        ? { id, name: testName(test), file: test.file, line: test.line, titlePath: test.titlePath, reasons }
        : []
    })
    return { ...report, tests }
  })
