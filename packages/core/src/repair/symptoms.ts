import type { Symptoms } from "../run/Symptoms.ts"

const steady = (text: string) => text.replace(/\bhttps?:\/\/[^/\s]+|[\w-]*\d[\w-]*/g, "*").slice(0, 120)
const requestKey = ({ method, url, outcome }: Symptoms["failedRequests"][number]) =>
  `${method} ${steady(url)} ${outcome}`

/** What went wrong around a test, without the numbers and ports that differ from run to run. */
export const symptomKeys = ({ pageErrors, failedRequests }: Symptoms): Array<string> => [
  ...new Set([...pageErrors.map(steady), ...failedRequests.map(requestKey)])
]

/** Those that the passing run did not have. */
export const newSymptoms = (symptoms: Symptoms, usual: ReadonlyArray<string> = []): Symptoms => ({
  pageErrors: symptoms.pageErrors.filter((it) => !usual.includes(steady(it))),
  failedRequests: symptoms.failedRequests.filter((it) => !usual.includes(requestKey(it)))
})
