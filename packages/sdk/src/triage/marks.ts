// A mark is the digest of something that went wrong, without what differs from run to run. Footprints keep them, so
// that a later run can tell what is new.
import { hash } from "node:crypto"
import type { Symptoms, TestResult } from "@vera/core"
import { tellingAttempt } from "../report/describeFailure.ts"

export type Told = Pick<TestResult, "message" | "run">

const digest = (text: string) => hash("sha1", text).slice(0, 12)

const steady = (text: string) =>
  text
    .replace(/\b[\da-f]{8}-[\da-f-]{27}\b|\b\d{4}-\d\d-\d\dT[\d:.]+Z?|\d{10,}|\b\d+ ?ms\b/gi, "*")
    .replace(/(localhost|127\.0\.0\.1|\[::1\]):\d+/g, "localhost")

const errorMark = (error: string): string => digest(`error ${steady(error).replace(/\d+/g, "*")}`)

const requestMark = ({ method, url, outcome }: Symptoms["failedRequests"][number]): string =>
  digest(`request ${method} ${steady(url).replace(/(?<=\/)\d+(?=\/|$)/g, "*")} ${outcome}`)

/** Equal for two failures at the same step or locator, with the same expected and seen values. */
export const failureMark = ({ message = "", run }: Told): string => {
  const { failure, steps = [] } = tellingAttempt(run?.attempts) ?? {}
  const told = failure
    ? [steps[failure.step]?.title, failure.message, failure.expected, failure.seen].join("\n")
    : // Of a call log, only what was awaited is the same each time.
      message.replace(/^Call log:\n(?:\s.*\n?)*/gm, (log) => /waiting for .*/.exec(log)?.[0] ?? "")
  return digest(`failure ${steady(told)}`)
}

export const marksOf = ({ pageErrors, failedRequests }: Symptoms, failure: Told | undefined): Array<string> => [
  ...pageErrors.map(errorMark),
  ...failedRequests.map(requestMark),
  ...(failure ? [failureMark(failure)] : [])
]

/** Those of `symptoms` whose marks are not usual. A URL of the app becomes a path. */
export const newSymptoms = (
  symptoms: Symptoms | undefined,
  origins: ReadonlyArray<string>,
  isUsual: (mark: string) => boolean
): Symptoms => ({
  pageErrors: symptoms?.pageErrors.filter((error) => !isUsual(errorMark(error))) ?? [],
  failedRequests: (symptoms?.failedRequests ?? [])
    .filter((request) => !isUsual(requestMark(request)))
    .map((request) => {
      const origin = origins.find((it) => request.url.startsWith(`${it}/`)) ?? ""
      return { ...request, url: request.url.slice(origin.length) }
    })
})
