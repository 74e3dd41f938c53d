import type { TestCase, TestResult } from "@vera/core"
import type { QuarantineEntry } from "@vera/impact"

const dayMs = 86_400_000

export interface Quarantine {
  /** By test id, the entries in force. */
  readonly entries: ReadonlyMap<string, NonNullable<TestResult["quarantine"]>>
  readonly warnings: ReadonlyArray<string>
}

/** An entry holds to the end of its last day, in UTC, and only if it names exactly one test. */
export const readQuarantine = (
  listed: ReadonlyArray<QuarantineEntry>,
  tests: ReadonlyArray<TestCase>,
  nowMs: number
): Quarantine => {
  const entries = new Map<string, NonNullable<TestResult["quarantine"]>>()
  const warnings: Array<string> = []
  const byName = new Map<string, Set<string>>()
  for (const { id, file, titlePath } of listed.length > 0 ? tests : [])
    for (const name of [id, [file, ...titlePath].join(" › "), `${file} › ${titlePath.at(-1)}`, `${titlePath.at(-1)}`])
      byName.set(name, (byName.get(name) ?? new Set<string>()).add(id))
  for (const { test, reason, expires } of listed) {
    const [id, ...others] = byName.get(test) ?? []
    if (nowMs >= Date.parse(expires) + dayMs) warnings.push(`The quarantine of "${test}" ended on ${expires}.`)
    else if (id === undefined) warnings.push(`The quarantine names "${test}", and there is no such test here.`)
    else if (others.length > 0) warnings.push(`The quarantine names "${test}", which fits several tests. Give its id.`)
    else entries.set(id, { reason, expires })
  }
  return { entries, warnings }
}

/** A failure that quarantine excuses. A test that could not run is never excused. */
export const isExcused = ({ status, quarantine }: Pick<TestResult, "status" | "quarantine">): boolean =>
  status === "failed" && quarantine !== undefined
