import type { TestResult } from "@vera/core"
import { isExcused } from "../run/quarantine.ts"

/** The largest group comes first. A result without triage stands alone. */
export const groupByCause = (results: ReadonlyArray<TestResult>): Array<[TestResult, ...Array<TestResult>]> => {
  const groups = new Map<string, [TestResult, ...Array<TestResult>]>()
  for (const result of results) {
    const key = result.triage ? `${result.triage.label} ${result.triage.cause}` : result.id
    if (!groups.get(key)?.push(result)) groups.set(key, [result])
  }
  return [...groups.values()].sort((a, b) => b.length - a.length)
}

/** The failures that count, grouped by their cause. */
export const groupFailures = (results: ReadonlyArray<TestResult>): ReturnType<typeof groupByCause> =>
  groupByCause(results.filter((result) => result.status === "failed" && !isExcused(result)))
