import { type Report, RunStore, type TestResult, type Tree } from "@vera/core"
import { analyse, tryGit, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { type Case, unknownChanges } from "./Case.ts"
import { judgeCase } from "./judgeCase.ts"
import { failureMark, newSymptoms } from "./marks.ts"
import { pastRuns, treeAt } from "./pastRuns.ts"
import { readChanges } from "./readChanges.ts"
import { readFailure } from "./readFailure.ts"

const mostRuns = 20
/** Each costs an analysis. Tests that last passed on yet another tree are compared with the base. */
const mostTrees = 4

/** Gathers what is known of each of `failures`, and labels it. `workspace` is as it was before the run. */
export const triageReport = (workspace: Workspace, report: Report, failures: ReadonlyArray<TestResult>) =>
  Effect.gen(function* () {
    const { root, evidence, snapshot } = workspace
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const earlier = runs.filter((run) => run.startedAtMs < (report.startedAtMs ?? 0))
    const pastOf = pastRuns(workspace, earlier, failures)

    // A shallow clone may have no base, and its runs still have a history.
    const ofBase = yield* Effect.orElseSucceed(
      analyse(workspace, { base: report.base?.commit, onlyReached: true }),
      () => undefined
    )
    const base = ofBase?.base?.commit
    const baseTree = base === undefined ? undefined : treeAt(workspace, base)
    const ownCommits = base ? `${(yield* tryGit(root, ["rev-list", `${base}..${snapshot.tree.commit}`])).stdout}` : ""
    const readers = new Map<string, Effect.Effect.Success<ReturnType<typeof readChanges>>>()
    const changesOf = (result: TestResult, tree: Tree | undefined) =>
      Effect.gen(function* () {
        const key = JSON.stringify(tree)
        if (tree && !readers.has(key) && readers.size < mostTrees)
          readers.set(key, yield* readChanges(workspace, tree, tree === baseTree ? ofBase : undefined))
        const read = readers.get(key)
        return read && (yield* read(result))
      })
    const passing = evidence.rows.reduce(
      (all, it) => (it.status === "passed" ? all | (1n << BigInt(it.position)) : all),
      0n
    )

    const caseOf = (result: TestResult) =>
      Effect.gen(function* () {
        const past = pastOf(result.id)
        const mark = failureMark(result)
        const passes = past.filter(({ status }) => status !== "failed")
        const onBase = past.find(
          (it) =>
            it.isCommitted &&
            (it.commit === base || (it.isOfDefaultBranch && !ownCommits.includes(it.commit))) &&
            // To run a commit again does not make what it broke an old failure.
            !(it.isOfThisCode && it.status === "failed" && passes.length > 0)
        )
        const sinceBase = (yield* changesOf(result, baseTree)) ?? unknownChanges("this clone lacks the base")
        const sincePass = yield* changesOf(result, passes.find(({ tree }) => tree)?.tree)
        const hasFootprint = past.some((it) => it.status === "passed" && it.isOfDefaultBranch)
        const isUsual = (it: string) =>
          past.some((run) => (run.status === "passed" || (run === onBase && run.status === "failed")) && run.has(it)) ||
          (!hasFootprint && (evidence.used("symptoms", it) & passing) !== 0n)
        const here = past.filter((it) => it.isOfThisCode)
        const lastPassMs = here.find((it) => it.status !== "failed")?.atMs ?? 0
        const seen = newSymptoms(result.symptoms, report.app?.urls ?? [], isUsual)
        return {
          passedOnRetry: result.status === "flaky",
          failure: readFailure(result),
          // With no run to compare with, a blocked tracker would pass for an outage.
          newSymptoms:
            past.length > 0
              ? seen
              : { ...seen, failedRequests: seen.failedRequests.filter((it) => it.url.startsWith("/")) },
          recent: sincePass ?? sinceBase,
          sinceBase,
          onBase: onBase && { commit: onBase.commit, status: onBase.status, isSameFailure: onBase.has(mark) },
          hasRecovered: here.some((it) => it.atMs <= lastPassMs && it.status !== "passed" && it.has(mark)),
          hasPassed: passes.length > 0,
          isBuildStale: report.app?.build === "stale"
        } satisfies Case
      })

    const labelled = new Map<TestResult, TestResult>()
    for (const result of failures) labelled.set(result, { ...result, triage: judgeCase(yield* caseOf(result)) })
    // Whoever reads the history later has neither this tree nor this map to judge by.
    const stored = runs.find((run) => run.startedAtMs === report.startedAtMs)
    const triages = new Map(Array.from(labelled.values(), ({ id, triage }) => [id, triage]))
    const results = stored?.results.map((it) => ({ ...it, triage: triages.get(it.id) })) ?? []
    if (stored) yield* Effect.flatMap(RunStore, (store) => store.add({ ...stored, results }))
    return { ...report, results: report.results.map((result) => labelled.get(result) ?? result) } satisfies Report
  })
