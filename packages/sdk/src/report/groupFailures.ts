import type { TestResult } from "@vera/core"
import { isExcused } from "../run/quarantine.ts"

/** The failures that count, grouped by their cause, the largest group first. One without triage stands alone. */
export const groupFailures = (results: ReadonlyArray<TestResult>): Array<[TestResult, ...Array<TestResult>]> => {
  const groups = new Map<string, [TestResult, ...Array<TestResult>]>()
  for (const result of results) {
    if (result.status !== "failed" || isExcused(result)) continue
    const key = result.triage ? `${result.triage.label} ${result.triage.cause}` : result.id
    if (!groups.get(key)?.push(result)) groups.set(key, [result])
  }
  return [...groups.values()].sort((a, b) => b.length - a.length)
}
