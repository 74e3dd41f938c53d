import { isDeepStrictEqual } from "node:util"
import type { InspectedElement } from "@vera/core/steps"
import type { Inspected } from "@vera/sdk"
import { describeFailure, printable } from "@vera/sdk/report"
import type { Reply } from "./Reply.ts"

type Elements = ReadonlyArray<InspectedElement>

/** Fewer are no shorter than the words that stand for them. */
const leastShared = 2

const sharedStart = (one: Elements, other: Elements) => {
  const differsAt = one.findIndex((it, at) => !isDeepStrictEqual(it, other[at]))
  const count = differsAt < 0 ? one.length : differsAt
  return count < leastShared ? 0 : count
}

/** Only the two ends are left out, so that it stays plain what has gone. */
const withoutShared = (now: Elements, before: Elements) => {
  const first = sharedStart(now, before)
  const last = sharedStart(now.slice(first).reverse(), before.slice(first).reverse())
  const mark = (end: string, count: number) => (count > 0 ? [`the ${end} ${count} of the last inspection`] : [])
  return [...mark("first", first), ...now.slice(first, now.length - last), ...mark("last", last)]
}

/** After a step that failed, the page is the one on which it failed, which is what a model needs to mend the step. */
export const inspectionReply = (run: Inspected): Reply => {
  const { omitted = 0, elements, ...page } = run.page ?? {}
  const isPassed = run.status === "passed"
  return {
    status: isPassed ? "inspected" : run.status,
    continued: run.earlier && true,
    omitted: omitted || undefined,
    untrusted: {
      failure: isPassed ? undefined : printable(describeFailure({ ...run, run }), 800),
      ...page,
      elements: elements && withoutShared(elements, run.earlier?.elements ?? [])
    },
    next: omitted > 0 ? "Narrow with search, within or controlsOnly, or raise limit." : undefined
  }
}
