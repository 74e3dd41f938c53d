import { Failure } from "../steps/StepRun.ts"

/** What went wrong around a test, whether or not it failed for that. URLs have no query, and secrets are masked. */
export const Symptoms = Failure.pick("pageErrors", "failedRequests")
export type Symptoms = typeof Symptoms.Type
