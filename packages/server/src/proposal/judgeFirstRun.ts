import { type Attempt, type Failure, isAssertion, type Step, type StepTest } from "@vera/core/steps"
import type { FirstRun, RunDetail, TestProposal } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"

type Claim = Pick<TestProposal, "failsAt" | "symptom" | "definition">

/** Where a bug is taken to show, when nobody says. */
export const lastAssertion = ({ steps }: StepTest) =>
  steps.findLastIndex((it) => isAssertion(it) || it.action === "download")

const plain = (text: string) => text.toLowerCase().replace(/\s+/g, " ").trim()

/** A failure's message also quotes what was expected, and the target, which are the test's words and not the app's. */
const shownBy = ({ seen = "", pageErrors, consoleErrors, failedRequests, kind, message }: Failure) => {
  const requests = failedRequests.map(({ method, url, outcome }) => `${method} ${url} ${outcome}`)
  return [
    seen,
    ...pageErrors,
    ...consoleErrors,
    ...requests,
    /^(assertion|target-missing)$/.test(kind) ? "" : message
  ].join("\n")
}

/** A check of what an element says proves nothing if the element was not found: its target may simply be wrong. */
const readsElement = (step: Step | undefined) =>
  step?.action === "expect" &&
  [step.text, step.value, step.attribute, step.checked, step.enabled].some((it) => it !== undefined)

const judgeFailure = ({ failsAt, symptom, definition }: Claim, { steps }: Attempt, failure: Failure): FirstRun => {
  const [list, at] = steps.slice(0, failure.step + 1).findLast(({ depth }) => depth === 0)?.path ?? []
  const what = oneLine(`${list}[${at}] ${steps[failure.step]?.title}: ${failure.message}`, 500)
  const otherwise = (why: string): FirstRun => ({ outcome: "failed_otherwise", message: `${why} ${what}` })
  if (failsAt === null) return otherwise("It fails.")
  if (list !== "steps" || at !== failsAt)
    return otherwise(`It fails, but not at steps[${failsAt}], where the bug should show.`)
  if (failure.kind === "target-ambiguous") return otherwise("It fails because its target is not unique.")
  if (symptom !== null && !plain(shownBy(failure)).includes(plain(symptom)))
    return otherwise(`It fails without showing "${symptom}".`)
  if (symptom === null && failure.kind === "target-missing" && readsElement(definition?.steps[failsAt]))
    return otherwise("It fails because the element that it checks was not found, so its target may be wrong.")
  return { outcome: "reproduced", message: `It fails for the reported reason. ${what}` }
}

/** Whether the first run of an approved test shows the bug that the test claims to show. */
export const judgeFirstRun = (
  claim: Claim,
  { status, message, result }: Pick<RunDetail, "status" | "message" | "result">
): FirstRun => {
  const attempt = result?.attempts.at(-1)
  if (status === "queued" || status === "running") return { outcome: "pending", message: `Its run is ${status}.` }
  if (status === "failed" && attempt?.failure) return judgeFailure(claim, attempt, attempt.failure)
  if (status !== "passed")
    return { outcome: "inconclusive", message: `Its run ended as ${status}. ${message ?? ""}`.trim() }
  const meaning =
    claim.failsAt === null ? "" : ", so it does not reproduce the bug here. The bug is fixed, or the test misses it"
  return { outcome: "passed", message: `It passes${meaning}.` }
}
