import { type TestCase, testName } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import {
  barredBy,
  type Change,
  canonical,
  causeOf,
  overlap,
  type Proposal,
  type Refusal,
  type RepairedTest,
  refusal,
  type Splice,
  type TestRefusal
} from "@vera/core/repair"
import type { Finding } from "./Repairer.ts"

/** A proposal before it is held against the files. */
export interface Draft {
  readonly tests: ReadonlyArray<RepairedTest>
  readonly changes: ReadonlyArray<Change>
  readonly splices: ReadonlyArray<Splice>
  /** Every file that the proof rests on. */
  readonly files: ReadonlyArray<string>
}

const toRepaired = (test: TestCase): RepairedTest => ({ id: test.id, name: testName(test), file: test.file })

const refuseTest = (test: TestCase, { reason, message }: Refusal): TestRefusal => ({
  test: toRepaired(test),
  reason,
  message
})

/** One change for each cause, with every flag that any test raised about it. */
const mergeChanges = (changes: ReadonlyArray<Change>) =>
  uniqueBy(changes, causeOf).map((change) => {
    const same = changes.filter((it) => causeOf(it) === causeOf(change))
    const flags = uniqueBy(same.flatMap((it) => it.flags))
    return { ...change, flags, confidence: Math.min(...same.map((it) => it.confidence)) }
  })

const merge = (drafts: ReadonlyArray<Draft>): Draft => ({
  tests: drafts.flatMap((it) => it.tests),
  changes: mergeChanges(drafts.flatMap((it) => it.changes)),
  splices: uniqueBy(
    drafts.flatMap((it) => it.splices),
    canonical
  ),
  files: uniqueBy(drafts.flatMap((it) => it.files)).sort()
})

/** Tests that share a cause or an edit make one proposal, which so holds all that each of its tests needs to pass. */
export const planProposals = (findings: ReadonlyArray<Finding>, earlier: ReadonlyArray<Proposal>) => {
  let drafts: Array<Draft> = []
  const refusals: Array<TestRefusal> = []
  for (const finding of findings) {
    const { test } = finding
    if ("refusal" in finding) {
      refusals.push(refuseTest(test, finding.refusal))
      continue
    }
    const { changes, splices, inputs = [] } = finding.proven
    const barring = barredBy(changes, earlier)
    const clashes = (it: Splice) => splices.some((own) => overlap(own, it) && canonical(own) !== canonical(it))
    const rival = drafts.find((draft) => draft.splices.some(clashes))
    if (barring) {
      const message = `Its repair, ${changes.map(causeOf).join(" and ")}, was ${barring.status} in proposal ${barring.id}.`
      refusals.push(refuseTest(test, refusal("rejected", message)))
    } else if (rival) {
      const message = `It needs another edit of a locator than "${rival.tests[0]?.name}" does, with which it shares it.`
      refusals.push(refuseTest(test, refusal("breaks-others", message)))
    } else {
      const causes = new Set(changes.map(causeOf))
      const related = drafts.filter(
        (draft) =>
          draft.changes.some((it) => causes.has(causeOf(it))) ||
          draft.splices.some((it) => splices.some((own) => overlap(own, it)))
      )
      const tests = [toRepaired(test)]
      const files = [test.file, ...inputs, ...splices.map((it) => it.file)]
      drafts = [
        ...drafts.filter((it) => !related.includes(it)),
        merge([...related, { tests, changes, splices, files }])
      ]
    }
  }
  return { drafts, refusals }
}
