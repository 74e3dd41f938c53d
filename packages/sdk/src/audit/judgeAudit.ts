import { ExitCode, gravest } from "@vera/core"
import { count } from "@vera/core/plain"
import { faultKinds } from "@vera/impact"
import { incomplete } from "../run/judgeResults.ts"
import type { FaultReport, Tally } from "./AuditReport.ts"

const sum = (numbers: ReadonlyArray<number>) => numbers.reduce((total, it) => total + it, 0)

const tally = (faults: ReadonlyArray<FaultReport>, totalTests: number): Tally => {
  const caught = faults.filter((it) => it.outcome === "caught")
  const meanShare = (of: typeof faults) => sum(of.map((it) => it.selected)) / (of.length * totalTests || 1)
  return {
    planted: faults.length,
    caught: caught.length,
    missed: sum(faults.map((it) => it.missed.length)),
    meanSelected: meanShare(faults),
    meanSelectedOfCaught: caught.length > 0 ? meanShare(caught) : null
  }
}

/** The totals of an audit, and its verdict. It is clean only if faults were caught and every question was answered. */
export const judgeAudit = (faults: ReadonlyArray<FaultReport>, totalTests: number, problems: ReadonlyArray<string>) => {
  const totals = tally(faults, totalTests)
  const { caught, missed, planted } = totals
  const unchecked = faults.filter((it) => it.unchecked > 0).length
  const missing = faults.filter((it) => it.missed.length > 0).length
  const verdict = gravest(
    missed > 0
      ? {
          exitCode: ExitCode.failed,
          exitReason: `Selection missed ${count(missed, "failing test")}, under ${count(missing, "fault")}.`
        }
      : {
          exitCode: ExitCode.clean,
          exitReason: `${caught} of ${count(planted, "fault")} broke a test, and selection missed none.`
        },
    ...problems.map(incomplete),
    ...(unchecked > 0
      ? [incomplete(`Some tests never ran to an end with ${count(unchecked, "fault")}, so misses there are unknown.`)]
      : []),
    ...(caught === 0
      ? [incomplete("No fault broke a test, so the audit proves nothing. Raise --faults, or try another --seed.")]
      : [])
  )
  const kinds = faultKinds
    .map((kind) => ({
      kind,
      ...tally(
        faults.filter((it) => it.kind === kind),
        totalTests
      )
    }))
    .filter((it) => it.planted > 0)
  return { ...totals, kinds, ...verdict }
}
