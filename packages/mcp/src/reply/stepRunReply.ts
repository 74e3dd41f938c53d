import type { StepRun } from "@vera/core/steps"
import { printable } from "@vera/sdk/report"
import { type Failed, failureDetails } from "./failureDetails.ts"
import type { Reply } from "./Reply.ts"

export const stillRunning = (runId: string, more: Reply = {}): Reply => ({
  runId,
  status: "running",
  ...more,
  next: "Call wait_for_run. Do not start it again."
})

const shown = (value: unknown) => {
  const text = JSON.stringify(value) ?? ""
  return text.length > 1000 ? printable(text, 1000) : value
}

/** What came of one test or scenario: for a pass what it stored, and for a failure why. */
export const stepRunReply = (
  head: Reply,
  ended: Failed & { readonly values?: StepRun["values"] | undefined }
): Reply => {
  const { status, attempts, url } = ended
  if (status === "failed" || status === "flaky") return failureDetails(head, ended)
  const values = Object.entries(ended.values ?? {}).slice(0, 20)
  const untrusted = {
    ...(values.length > 0 && { values: Object.fromEntries(values.map(([name, value]) => [name, shown(value)])) }),
    ...(ended.message && { message: printable(ended.message, 1000) })
  }
  return {
    ...head,
    status,
    steps: attempts.at(-1)?.steps.length,
    url,
    untrusted: Object.keys(untrusted).length > 0 ? untrusted : undefined
  }
}
