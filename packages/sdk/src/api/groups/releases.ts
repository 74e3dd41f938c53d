import { Report, Status } from "@vera/core"
import * as Schema from "effect/Schema"
import { ReleaseVerdict } from "../../release/ReleaseVerdict.ts"
import { Id, Instant, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { Commit } from "../runs/RunOptions.ts"

const Strings = Schema.Array(Schema.String)

/** How one variant of a test ended, on a clean checkout of the commit. */
const ReleaseOutcome = Schema.Struct({
  test: Schema.String,
  variant: Schema.NullOr(Schema.String).annotations({ description: "Null for a step test, which has only one" }),
  environment: Schema.optional(Schema.String).annotations({ description: "Its name; absent where none was chosen" }),
  status: Status,
  atMs: Schema.JsonNumber
})

/** What only a checkout can tell of a release. */
export const ReleaseFacts = Schema.Struct({
  environment: ReleaseOutcome.fields.environment,
  tests: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      variants: Strings,
      environments: Schema.optional(Strings).annotations({
        description:
          "Those whose results can vouch for it, where an empty name is none chosen. By default, each that it was run in"
      }),
      quarantineEnds: Schema.optional(Instant)
    })
  ),
  outcomes: Schema.Array(ReleaseOutcome),
  impact: Schema.optional(Report.pick("base", "changes", "rules")),
  limits: Schema.Struct(
    optional({
      maxUncoveredRules: Schema.NonNegativeInt,
      maxUnreachedFiles: Schema.NonNegativeInt,
      maxCriticalIssues: Schema.NonNegativeInt,
      flakeBudgetPercent: Schema.JsonNumber.pipe(Schema.between(0, 100))
    })
  )
}).annotations({ identifier: "ReleaseFacts" })
export type ReleaseFacts = typeof ReleaseFacts.Type

/** What only the server can tell. */
export const ServerEvidence = Schema.Struct({
  issues: Strings.annotations({ description: "The open critical issues" }),
  quarantined: Strings,
  defaultEnvironment: Schema.optional(Schema.String),
  outcomes: Schema.Array(ReleaseOutcome),
  savedTests: Schema.Array(Schema.Struct({ id: Schema.String, name: Schema.String })).annotations({
    description: "The server's own tests that were run for this commit"
  })
}).annotations({ identifier: "ServerEvidence" })
export type ServerEvidence = typeof ServerEvidence.Type

const release = { projectId: Id, commit: Commit }

export const CheckedRelease = Schema.Struct({ id: Id, commit: Schema.String, createdAt: Instant })

export const releases = {
  list: route("GET /projects/:projectId/releases", "List the commits that `release-check` has judged, newest first", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(CheckedRelease)
  }),
  evidence: route(
    "GET /projects/:projectId/releases/:commit/evidence",
    "Read what the server knows for or against a commit",
    {
      access: "viewer",
      input: release,
      output: ServerEvidence
    }
  ),
  put: route("PUT /projects/:projectId/releases/:commit", "Keep what `release-check` found of a commit", {
    access: "member",
    input: { ...release, facts: ReleaseFacts },
    maxBodyBytes: 32 * 2 ** 20
  }),
  get: route(
    "GET /projects/:projectId/releases/:commit",
    "Judge a commit, by the issues, quarantine and results of now",
    {
      access: "viewer",
      input: release,
      output: ReleaseVerdict
    }
  )
}
