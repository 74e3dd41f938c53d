import type { Symptoms, TestResult } from "@vera/core"
import { firstLines } from "@vera/core/plain"
import type { Artifact, Attempt } from "@vera/core/steps"
import { oneLine, printable } from "./printable.ts"

const mostListed = 3

const listed = (label: string, items: ReadonlyArray<string>) => {
  const distinct = [...new Set(items)]
  if (distinct.length < 2) return distinct.map((item) => `${label}: ${oneLine(item)}`)
  return [`${label}:`, ...firstLines(distinct, mostListed).map((item) => `  ${oneLine(item)}`)]
}

export const describeRequest = ({ method, url, outcome }: Symptoms["failedRequests"][number]): string =>
  `${method} ${url} → ${outcome}`

/** Why an attempt failed, in few enough words for a model to act on. `at` is where the failing step is written. */
export const describeAttempt = ({ failure, steps }: Attempt, at?: string): string => {
  if (!failure) return ""
  const { message, expected, seen, url, nearMisses, pageErrors, consoleErrors, failedRequests } = failure
  const step = steps[failure.step]
  const detail = (label: string, text: string | undefined) =>
    text === undefined ? [] : [`${label}: ${oneLine(text, 500)}`]
  return [
    ...(step ? [`Step ${failure.step + 1} failed: ${oneLine(step.title)}${at ? ` (${at})` : ""}`] : []),
    printable(message, 1000).trim(),
    ...detail("Expected", expected),
    ...detail("Seen", seen),
    ...detail("Page", url),
    ...listed(
      "Similar elements",
      nearMisses.map(({ target, text }) => `${JSON.stringify(target)}${text && ` shows ${JSON.stringify(text)}`}`)
    ),
    ...listed("Page errors", pageErrors),
    ...listed("Console errors", consoleErrors),
    ...listed("Failed requests", failedRequests.map(describeRequest))
  ].join("\n")
}

/** The attempt that tells most: the last one that failed, or else the last. */
export const tellingAttempt = (attempts: ReadonlyArray<Attempt> = []): Attempt | undefined =>
  attempts.findLast((attempt) => attempt.failure) ?? attempts.at(-1)

/** The screenshot that tells most, which is that of the failure or else the last, and all that is no screenshot. */
export const mainEvidence = ({ artifacts, failure }: Pick<Attempt, "artifacts" | "failure">): Array<Artifact> => {
  const pictures = artifacts.filter(({ kind }) => kind === "screenshot")
  const picture = pictures.findLast(({ step }) => failure && step === failure.step) ?? pictures.at(-1)
  return [...(picture ? [picture] : []), ...artifacts.filter(({ kind }) => kind !== "screenshot")]
}

/** Why a test of either kind did not simply pass; empty if it did. For a `StepRun` alone, pass `{ ...run, run }`. */
export const describeFailure = ({
  status,
  message = "",
  run,
  failedAt,
  symptoms
}: Pick<TestResult, "status" | "message" | "run" | "failedAt" | "symptoms">): string => {
  const attempt = status === "failed" || status === "flaky" ? tellingAttempt(run?.attempts) : undefined
  if (attempt?.failure) return describeAttempt(attempt, failedAt)
  return [
    printable(message, 20_000).trim(),
    ...listed("Page errors", symptoms?.pageErrors ?? []),
    ...listed("Failed requests", symptoms?.failedRequests.map(describeRequest) ?? [])
  ].join("\n")
}
