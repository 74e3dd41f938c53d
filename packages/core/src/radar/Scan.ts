import * as Schema from "effect/Schema"
import { Environment } from "../run/Environment.ts"
import { Outcome } from "../run/Outcome.ts"
import { Attempt } from "../steps/StepRun.ts"
import { ErrorCode } from "../VeraError.ts"
import { KnownPage, ScannedPage } from "./ScannedPage.ts"

/** The patterns of the pages that a baseline lacks only because no scan has got to them. Many become `/folder/*` or `*`. */
export const Unread = Schema.optional(Schema.Array(Schema.String))

/** One crawl of an environment, by its `radar` settings. It holds no secret. */
export const ScanJob = Schema.Struct({
  environment: Environment,
  /** Overrides the environment's role. Null is nobody. */
  role: Schema.optional(Schema.NullOr(Schema.String)),
  /** Paths or URLs that tests have asked for. The scan passes over those that are no pages. */
  seeds: Schema.Array(Schema.String),
  /** The baseline. */
  known: Schema.Array(KnownPage),
  /** As the last scan against this baseline gave it. */
  unread: Unread
}).annotations({ identifier: "ScanJob" })
export type ScanJob = typeof ScanJob.Type

/** Why a scan did not read a URL, in words that follow a count. */
export const leftOutReasons = {
  destructive: "may log out or change data",
  secret: "hold a secret",
  excluded: "are excluded by the settings",
  robots: "are barred by robots.txt",
  sampled: "are further examples of a page that was read",
  endless: "look like an endless space",
  "page-limit": "are past the limit of pages",
  "time-limit": "were not reached in time",
  denied: "need another login",
  "not-found": "were not found",
  failed: "did not load",
  "not-a-page": "are no HTML pages of the app"
} as const
export type LeftOutReason = keyof typeof leftOutReasons

export const LeftOut = Schema.Struct({
  reason: Schema.Literal(...(Object.keys(leftOutReasons) as Array<LeftOutReason>)),
  count: Schema.Int,
  /** The first few. */
  examples: Schema.Array(Schema.String)
}).annotations({ identifier: "LeftOut" })
export type LeftOut = typeof LeftOut.Type

/** A page of the baseline that was opened, and is `removed` or `broken`. */
export const LostPage = Schema.Struct({
  pattern: Schema.String,
  kind: Schema.Literal("removed", "broken"),
  /** Such as `It answers 404.` */
  detail: Schema.String
})
export type LostPage = typeof LostPage.Type

/** How far a scan got. */
export const ScanSummary = Schema.Struct({
  /** How many pages it read, changed or not. */
  pageCount: Schema.Int,
  /** How many URLs it opened. */
  visitCount: Schema.Int,
  /** The patterns of the baseline's pages of which it can say nothing. */
  unreached: Schema.Array(Schema.String),
  unread: Unread,
  leftOut: Schema.Array(LeftOut),
  /** The requests that pages made and the scan held back, such as `POST /api/visits`. */
  blocked: Schema.Array(Schema.String)
}).annotations({ identifier: "ScanSummary" })
export type ScanSummary = typeof ScanSummary.Type

export const Scan = Schema.Struct({
  ...ScanSummary.fields,
  /** Only those that are new, or not as `known` had them. */
  pages: Schema.Array(ScannedPage),
  lost: Schema.Array(LostPage)
}).annotations({ identifier: "Scan" })
export type Scan = typeof Scan.Type

/** The artifact that holds a scan's `pages`, which are too many for a result: gzipped, and one to a line. */
export const pagesArtifact = "pages.jsonl.gz"

/** What came of a scan job. Only one that `passed` has a `scan`. Its one attempt holds the pages and their pictures. */
export const ScanRun = Schema.Struct({
  name: Schema.String,
  ...Outcome.fields,
  code: Schema.optional(ErrorCode),
  attempts: Schema.Array(Attempt),
  values: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  scan: Schema.optional(Scan.omit("pages"))
})
export type ScanRun = typeof ScanRun.Type
