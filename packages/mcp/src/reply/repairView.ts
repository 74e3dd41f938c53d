import type { Change } from "@vera/core/repair"
import type { ProposalReport } from "@vera/sdk"
import type { SavedRepair } from "@vera/sdk/api"
import { oneLine, printable } from "@vera/sdk/report"
import { capped, some } from "./Reply.ts"

const changesOf = (changes: ReadonlyArray<Change>) =>
  some(
    capped(
      changes.map(({ before, after, url, flags }) => ({
        before: oneLine(before),
        after: oneLine(after),
        page: oneLine(url),
        flags: some(flags.map(({ message }) => oneLine(message)))
      })),
      10
    )
  )

/** Like all that quotes a page, these belong under `untrusted`. */
export const serverRepairView = ({ id, status, name, file, changes, refusal, url }: SavedRepair) => ({
  repairId: id,
  status,
  test: name,
  file: file ?? undefined,
  changes: changesOf(changes),
  refusal: refusal ? { reason: refusal.reason, message: oneLine(refusal.message, 500) } : undefined,
  url
})

export const localRepairView = ({ id, status, tests, changes, diff }: ProposalReport, hasDiff = true) => ({
  repairId: id,
  status,
  tests: capped(
    tests.map(({ name }) => name),
    5
  ),
  changes: changesOf(changes),
  diff: hasDiff ? printable(diff, 2000) : undefined
})

export const afterProof = (isProposed: boolean) =>
  isProposed
    ? "No test has changed. Show the user each change and flag. After their yes, call apply_repair."
    : "There is no safe repair, so the app may be broken. Do not edit the test to pass."
