import type { InspectionRun } from "@vera/core/steps"
import { describeFailure, printable } from "@vera/sdk/report"
import type { Reply } from "./Reply.ts"

/** After a step that failed, the page is the one on which it failed, which is what a model needs to mend the step. */
export const inspectionReply = (run: InspectionRun): Reply => {
  const { omitted = 0, ...page } = run.page ?? {}
  const isPassed = run.status === "passed"
  return {
    status: isPassed ? "inspected" : run.status,
    omitted: omitted || undefined,
    untrusted: { failure: isPassed ? undefined : printable(describeFailure({ ...run, run }), 800), ...page },
    next: omitted > 0 ? "Narrow with search, within or controlsOnly, or raise limit." : undefined
  }
}
