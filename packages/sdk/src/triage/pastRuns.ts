import { isSameHead, type Run, type Status, type TestResult, type Tree, variantKey } from "@vera/core"
import { append } from "@vera/core/plain"
import { conditionsOf, headOf, type Workspace } from "@vera/impact"
import { marksOf } from "./marks.ts"

/** An earlier run of one test, from its footprints or from the run history. */
export interface PastRun {
  readonly atMs: number
  readonly status: Status
  readonly commit: string
  /** Absent where the run had uncommitted edits that are not known. */
  readonly tree: Tree | undefined
  readonly isCommitted: boolean
  readonly isOfDefaultBranch: boolean
  readonly isOfThisCode: boolean
  readonly has: (mark: string) => boolean
}

/** A commit as a tree. Ignored env files are in no commit, and count as they are now. */
export const treeAt = ({ snapshot: { tree, ignored } }: Workspace, commit: string): Tree => ({
  commit,
  dirty: Object.fromEntries(Object.entries(tree.dirty).filter(([path]) => ignored.has(path)))
})

/** Gives the earlier runs of a result's failing variants in this environment, the newest first. */
export const pastRuns = (workspace: Workspace, runs: ReadonlyArray<Run>, results: ReadonlyArray<TestResult>) => {
  const { evidence, snapshot, environmentName } = workspace
  const head = headOf(snapshot)
  const wanted = new Map(
    results.map(({ id, status, variants }) => [
      id,
      new Set(variants.filter((it) => it.status === status).map(variantKey))
    ])
  )
  const byTest = new Map<string, Array<PastRun>>()
  for (const row of evidence.rows) {
    const { test, tree, layer, status, position } = row
    if (!wanted.get(test)?.has(variantKey(row)) || (layer !== null && layer !== (snapshot.branch ?? "HEAD"))) continue
    if (row.conditions !== conditionsOf(workspace, row.suite)) continue
    // Environments that differ only in where the app runs share footprints, but a pass in one shows no flake in another.
    const recorder = runs.find((it) => it.startedAtMs <= row.recordedAtMs && it.results.some(({ id }) => id === test))
    const isFromElsewhere = recorder?.commit === tree.commit && recorder.environment !== environmentName
    const then = headOf({ ...snapshot, tree })
    append(byTest, test, {
      atMs: row.recordedAtMs,
      status,
      commit: tree.commit,
      tree,
      isCommitted: !then.edits,
      isOfDefaultBranch: layer === null,
      isOfThisCode: isSameHead(then, head) && !isFromElsewhere,
      has: (mark) => ((evidence.used("symptoms", mark) >> BigInt(position)) & 1n) === 1n
    })
  }
  for (const { startedAtMs, commit, edits, environment, doubt, results: earlier } of runs)
    for (const result of commit && !doubt && environment === environmentName ? earlier : []) {
      const { status } = result.variants.find((it) => wanted.get(result.id)?.has(variantKey(it))) ?? {}
      if (!status || !commit) continue
      const marks = marksOf(
        result.symptoms ?? { pageErrors: [], failedRequests: [] },
        result.message ? result : undefined
      )
      const isOfThisCode = isSameHead({ commit, edits }, head)
      append(byTest, result.id, {
        atMs: startedAtMs,
        status,
        commit,
        tree: isOfThisCode ? snapshot.tree : edits ? undefined : treeAt(workspace, commit),
        isCommitted: !edits,
        isOfDefaultBranch: false,
        isOfThisCode,
        has: (mark) => marks.includes(mark)
      })
    }
  return (id: string): Array<PastRun> =>
    (byTest.get(id) ?? []).filter(({ status }) => /passed|flaky|failed/.test(status)).sort((a, b) => b.atMs - a.atMs)
}
