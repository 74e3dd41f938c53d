import type { SuiteRun } from "../api/runs/SuiteRun.ts"
import type { AgentRun } from "./AgentEvent.ts"

export interface DrainVerdict {
  readonly passed: number
  /** Those that could not run are among them. */
  readonly failed: number
  readonly cancelled: number
  readonly skipped: number
  readonly exitCode: 0 | 1 | 2
}

/** With a suite, its verdict is the drain's, whoever ran its tests, and one that has not ended is never green. */
export const judgeDrain = (runs: ReadonlyArray<AgentRun>, suite?: SuiteRun["status"]): DrainVerdict => {
  const having = (...statuses: Array<AgentRun["status"]>) => runs.filter((it) => statuses.includes(it.status)).length
  const failed = having("failed", "error")
  const status = suite ?? (failed > 0 ? "failed" : "passed")
  return {
    passed: having("passed", "flaky"),
    failed,
    cancelled: having("cancelled"),
    skipped: having("skipped"),
    exitCode: status === "passed" ? 0 : status === "failed" ? 1 : 2
  }
}
