import type { Counts, SuiteRun, SuiteRunKind } from "@vera/sdk/api"

/** Each stage needs the one before it to have passed. */
export const isStaged = (kind: SuiteRunKind): boolean => kind === "chain" || kind === "actor-scenario"

const wordings = [
  ["failed", "failed"],
  ["error", "could not run"],
  ["cancelled", "cancelled"],
  ["passed", "passed"],
  ["flaky", "passed on a retry"],
  ["quarantined", "failed in quarantine"],
  ["skipped", "skipped"]
] as const

export interface SuiteFacts {
  readonly kind: SuiteRunKind
  readonly counts: Counts
  /** Why some of what was asked for has no run. */
  readonly problem: string | null
}

/** Green only when all that was asked for has run, nothing failed outside quarantine, and something passed. */
export const judgeSuite = ({ kind, counts, problem }: SuiteFacts): Pick<SuiteRun, "status" | "reason"> => {
  const { total, ...ends } = counts
  const ended = Object.values(ends).reduce((sum, count) => sum + count, 0)
  const tally = wordings.flatMap(([key, words]) => (counts[key] > 0 ? `${counts[key]} ${words}` : [])).join(", ")
  const verdict = (status: SuiteRun["status"], ...more: Array<string>) => ({
    status,
    reason: [tally && `${tally}.`, problem, ...more].filter(Boolean).join(" ")
  })
  if (ended < total) return verdict("running", `${total - ended} to go.`)
  if (counts.failed > 0) return verdict("failed")
  if (problem || counts.error + counts.cancelled > 0 || (isStaged(kind) && counts.skipped > 0))
    return verdict("incomplete")
  if (total === 0) return verdict("incomplete", "It has no tests, so it proves nothing.")
  return counts.passed + counts.flaky > 0 ? verdict("passed") : verdict("incomplete", "No test passed.")
}
