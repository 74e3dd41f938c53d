import type { Secrets } from "@vera/catalog/inside"
import type { Symptoms } from "@vera/core"
import { learnText } from "../secrets/learn.ts"
import type { Problems } from "../steps/page/Problems.ts"
import { cleanPage } from "./cleanFingerprint.ts"

/** What went wrong in a test's pages, with no secret in it. The app's own URLs are paths. */
export const cleanSymptoms = (
  problems: Problems | undefined,
  baseUrl: string | undefined,
  secrets: Secrets
): Symptoms => {
  const { pageErrors, failedRequests } = problems ?? {}
  for (const error of pageErrors?.items ?? []) learnText(secrets, error)
  return {
    pageErrors: pageErrors?.items.map((error) => secrets.mask(error).split("\n", 1)[0]?.slice(0, 200) ?? "") ?? [],
    failedRequests: failedRequests?.items.map((it) => ({ ...it, url: cleanPage(it.url, baseUrl, secrets) })) ?? []
  }
}
