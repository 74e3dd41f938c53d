import type { AppReport } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"

/** Every URL, and the least that is known of any build. There is a `doubt` where a local URL would hide an unknown build. */
export const mergeApps = (apps: ReadonlyArray<AppReport>) => {
  const [worst] = ["stale", "unverified", "verified"].flatMap((build) => apps.filter((app) => app.build === build))
  const app = worst && { ...worst, urls: uniqueBy(apps.flatMap((app) => app.urls)) }
  const isHidden = !isOfUnknownCode(app) && apps.some(isOfUnknownCode)
  return { app, doubt: isHidden ? "Some results are of an app that does not show its commit." : undefined }
}
