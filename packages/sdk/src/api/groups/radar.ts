import { RadarSettings } from "@vera/core"
import { PageChange, Risk, ScanSummary } from "@vera/core/radar"
import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Content } from "../Content.ts"
import { Id, Instant, line, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { EnvironmentName, waiting } from "../runs/RunOptions.ts"
import { timingFields } from "./schedules.ts"
import { SavedTest } from "./tests.ts"

const Text = Schema.NullOr(Schema.String)
const url = Schema.String.annotations({ description: "A page that a person can open" })

/** Each environment and role has a baseline of its own. */
const view = { environment: Schema.String, role: Text }

export const RadarScan = Schema.Struct({
  id: Id,
  projectId: Id,
  url,
  ...view,
  runId: Schema.NullOr(Id).annotations({ description: "Cancel this to stop it. Null if it could not start" }),
  status: Schema.Literal("queued", "running", "passed", "failed", "cancelled"),
  problem: Text.annotations({ description: "Why it did not pass. The baseline is then as it was" }),
  summary: Schema.NullOr(ScanSummary),
  isFirst: Schema.Boolean.annotations({ description: "It made the baseline, so it has no changes" }),
  changes: Schema.Int.annotations({ description: "The pages that differed from the baseline" }),
  newChanges: Schema.Int.annotations({ description: "Those of them that no earlier scan had seen so" }),
  startedBy: Schema.String,
  createdAt: Instant,
  finishedAt: Schema.NullOr(Instant)
}).annotations({ identifier: "RadarScan" })
export type RadarScan = typeof RadarScan.Type

/** `expected` advances the baseline. A `suspect` change stays open until the app is mended. */
export const Disposition = Schema.Literal("unreviewed", "expected", "suspect")
export type Disposition = typeof Disposition.Type

const Screenshot = Schema.Struct({
  url: Schema.String,
  width: Schema.Number.annotations({ description: "In CSS pixels, as the boxes of elements are" }),
  height: Schema.Number
}).annotations({ identifier: "Screenshot" })

export const mostRisksListed = 200

export const AppChange = Schema.Struct({
  id: Id,
  projectId: Id,
  url,
  ...view,
  ...PageChange.omit("url").fields,
  address: Schema.String.annotations({ description: "The example of the page that was read, from the origin on" }),
  disposition: Disposition,
  reviewedBy: Text,
  reviewedAt: Schema.NullOr(Instant),
  before: Schema.NullOr(Screenshot),
  after: Schema.NullOr(Screenshot),
  testsAtRisk: Schema.Array(Risk).annotations({
    description: `Up to ${mostRisksListed}, first those that touch a changed element. \`test\` is the test's key`
  }),
  testCount: Schema.Int,
  rulesAtRisk: Schema.Array(Schema.String),
  suggestion: Schema.NullOr(StepTest).annotations({ description: "A smoke test for a new page that no test visits" }),
  coveredBy: Schema.NullOr(Id).annotations({ description: "The test that was saved from the suggestion" }),
  lastSeenAt: Instant,
  createdAt: Instant
}).annotations({ identifier: "AppChange" })
export type AppChange = typeof AppChange.Type

const settings = {
  cron: Schema.NullOr(timingFields.cron).annotations({ description: "Null scans only on demand" }),
  timezone: timingFields.timezone,
  environment: Schema.NullOr(EnvironmentName),
  role: Schema.NullOr(Name).annotations({ description: "Null is the environment's" }),
  bounds: RadarSettings
}

export const ProjectRadar = Schema.Struct({
  projectId: Id,
  ...settings,
  nextAt: Schema.NullOr(Instant),
  lastScan: Schema.NullOr(RadarScan),
  baselinePages: Schema.Int,
  changes: Schema.Record({ key: Disposition, value: Schema.Int })
}).annotations({ identifier: "ProjectRadar" })
export type ProjectRadar = typeof ProjectRadar.Type

export const BaselinePage = Schema.Struct({
  id: Id,
  ...view,
  pattern: Schema.String,
  address: Schema.String,
  title: Schema.String,
  updatedAt: Instant
}).annotations({ identifier: "BaselinePage" })
export type BaselinePage = typeof BaselinePage.Type

export const radar = {
  get: route("GET /projects/:projectId/radar", "Read a project's radar: its settings, last scan and counts", {
    access: "viewer",
    input: { projectId: Id },
    output: ProjectRadar
  }),
  configure: route(
    "PATCH /projects/:projectId/radar",
    "Set when and what it scans. `bounds` override the environment's",
    {
      access: "member",
      input: { projectId: Id, ...optional(settings) },
      output: ProjectRadar
    }
  ),
  scan: route("POST /projects/:projectId/scans", "Scan now, or join the scan that is under way", {
    access: "member",
    input: {
      projectId: Id,
      ...optional({
        environment: EnvironmentName,
        role: Schema.NullOr(Name).annotations({ description: "Overrides the radar's role. Null is nobody" })
      })
    },
    output: RadarScan
  }),
  scans: route("GET /projects/:projectId/scans", "List a project's scans, newest first", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(RadarScan)
  }),
  wait: route("GET /scans/:scanId/wait", "Read a scan once it has ended, or as it stands at the timeout", {
    access: "viewer",
    isCounted: false,
    input: { scanId: Id, timeoutMs: waiting.timeoutMs },
    output: RadarScan
  }),
  changes: route(
    "GET /projects/:projectId/changes",
    "List the app's changes, newest first, or those that a scan saw last",
    {
      access: "viewer",
      input: {
        projectId: Id,
        ...optional({
          disposition: Schema.Array(Disposition),
          kind: PageChange.fields.kind,
          cause: line(200),
          scanId: Id
        }),
        ...paging
      },
      output: Page(AppChange)
    }
  ),
  change: route("GET /changes/:changeId", "Read a change", {
    access: "viewer",
    input: { changeId: Id },
    output: AppChange
  }),
  screenshot: route("GET /changes/:changeId/screenshots/:side", "Download the page as it was, or as it is", {
    access: "viewer",
    isCounted: false,
    input: { changeId: Id, side: Schema.Literal("before", "after") },
    output: Content
  }),
  review: route("PATCH /changes/:changeId", "Give a change its disposition", {
    access: "member",
    input: { changeId: Id, disposition: Disposition },
    output: AppChange
  }),
  reviewAll: route("POST /projects/:projectId/changes/review", "Give several changes one disposition, all or none", {
    access: "member",
    input: { projectId: Id, changeIds: Schema.Array(Id).pipe(Schema.maxItems(1000)), disposition: Disposition },
    output: ProjectRadar
  }),
  cover: route("POST /changes/:changeId/test", "Save a new page's suggested smoke test", {
    access: "member",
    input: { changeId: Id },
    output: SavedTest
  }),
  baseline: route("GET /projects/:projectId/baseline", "List the pages that scans are compared with", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(BaselinePage)
  }),
  reset: route(
    "DELETE /projects/:projectId/baseline",
    "Forget the baselines and all changes. The next scan starts anew",
    {
      access: "admin",
      input: { projectId: Id }
    }
  )
}
