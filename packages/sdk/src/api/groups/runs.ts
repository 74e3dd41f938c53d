import { Triage } from "@vera/core"
import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Content } from "../Content.ts"
import { between, Id, line, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { RunDetail, RunSource, RunStatus, RunSummary } from "../runs/Run.ts"
import { Commit, idempotency, roleOption, runOptions, TestKey, waiting } from "../runs/RunOptions.ts"
import { SavedTest } from "./tests.ts"

export const mostArtifactBytes = 256 * 2 ** 20
export const longestUploadMs = 10 * 60_000

/** Names one of a run's files. */
export const artifactFields = {
  runId: Id,
  attempt: between(0, 99).annotations({ description: "A position in the result's `attempts`" }),
  name: line(250).annotations({ examples: ["failure.png"] })
}

export const runs = {
  start: route("POST /tests/:testId/runs", "Queue a run of a test, pinned to its current version or to `revision`", {
    access: "member",
    input: { testId: Id, revision: Schema.optional(between(1, 2 ** 31 - 1)), ...roleOption, ...runOptions },
    output: RunDetail
  }),
  list: route("GET /projects/:projectId/runs", "List a project's runs, newest first", {
    access: "viewer",
    input: {
      projectId: Id,
      ...optional({
        testKey: TestKey,
        status: RunStatus,
        source: RunSource,
        environment: Name,
        commit: Commit,
        branch: line(250)
      }),
      ...paging
    },
    output: Page(RunSummary)
  }),
  get: route("GET /runs/:runId", "Read a run with its steps", {
    access: "viewer",
    input: { runId: Id },
    output: RunDetail
  }),
  wait: route("GET /runs/:runId/wait", "Read a run once it has ended, or as it stands at the timeout", {
    access: "viewer",
    isCounted: false,
    input: { runId: Id, ...waiting },
    output: RunDetail
  }),
  triage: route("GET /runs/:runId/triage", "Say why a run probably failed, from its test's history", {
    access: "viewer",
    input: { runId: Id },
    output: Schema.Struct({
      triage: Schema.NullOr(Triage).annotations({ description: "Null unless it failed or was flaky" }),
      lastPass: Schema.NullOr(RunSummary).annotations({ description: "Before it, in the same environment" })
    })
  }),
  cancel: route("POST /runs/:runId/cancel", "Cancel a run. One that has ended stays as it is", {
    access: "member",
    input: { runId: Id },
    output: RunDetail
  }),
  again: route("POST /runs/:runId/again", "Queue the same steps again, in the environment as it is now", {
    access: "member",
    input: { runId: Id, ...idempotency },
    output: RunDetail
  }),
  junit: route("GET /runs/:runId/junit", "Get a run as JUnit XML, with a case for each step", {
    access: "viewer",
    input: { runId: Id },
    output: Content
  }),
  artifact: route("GET /runs/:runId/artifacts/:attempt/:name", "Download a video, trace, screenshot or attachment", {
    access: "viewer",
    isCounted: false,
    input: artifactFields,
    output: Content
  }),
  attach: route("PUT /runs/:runId/artifacts/:attempt/:name", "Send, once, a file that an uploaded result lists", {
    access: "member",
    isAudited: false,
    isCounted: false,
    input: { ...artifactFields, content: Content },
    maxBodyBytes: mostArtifactBytes
  })
}

export const ScenarioLimits = Schema.Struct({
  isEnabled: Schema.Boolean,
  perHour: between(1, 100_000).annotations({ description: "By default, 120" })
}).annotations({ identifier: "ScenarioLimits" })

export const scenarios = {
  limits: route("GET /scenario-limits", "Read the workspace's bounds on scenarios", {
    access: "viewer",
    output: ScenarioLimits
  }),
  setLimits: route("PUT /scenario-limits", "Set the workspace's bounds on scenarios", {
    access: "admin",
    input: ScenarioLimits.fields,
    output: ScenarioLimits
  }),
  run: route("POST /projects/:projectId/scenarios", "Run steps once, saving no test. One runs at a time", {
    access: "member",
    input: { projectId: Id, definition: StepTest, ...roleOption, ...runOptions },
    output: RunDetail,
    example: { definition: { name: "The home page opens", steps: [{ action: "goto", url: "/" }] } }
  }),
  promote: route("POST /runs/:runId/promote", "Save a scenario's steps as a test. Asked again, it gives that test", {
    access: "member",
    input: { runId: Id, ...optional({ name: Name, tags: Schema.Array(Name) }) },
    output: SavedTest
  })
}
