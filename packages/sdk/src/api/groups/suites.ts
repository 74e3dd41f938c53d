import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Content } from "../Content.ts"
import { Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { RunResult, RunStatus, RunSummary } from "../runs/Run.ts"
import { buildFields, Commit, idempotency, mostTestsAtOnce, runOptions, TestKey, waiting } from "../runs/RunOptions.ts"
import { SuiteRun, SuiteRunKind } from "../runs/SuiteRun.ts"

const many = <A, I>(item: Schema.Schema<A, I>) => Schema.Array(item).pipe(Schema.maxItems(mostTestsAtOnce))

const members = {
  testIds: many(Id),
  tags: Schema.Array(Name).pipe(Schema.maxItems(100)).annotations({ description: "Adds the tests with any of these" })
}

export const SavedSuite = Schema.Struct({
  id: Id,
  projectId: Id,
  name: Name,
  ...members,
  createdAt: Instant
}).annotations({ identifier: "Suite" })
export type SavedSuite = typeof SavedSuite.Type

export const suites = {
  list: route("GET /projects/:projectId/suites", "List a project's suites by name", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(SavedSuite)
  }),
  create: route("POST /projects/:projectId/suites", "Create a suite of tests, by id or by tag", {
    access: "member",
    input: { projectId: Id, name: Name, ...optional(members) },
    output: SavedSuite
  }),
  get: route("GET /suites/:suiteId", "Read a suite", { access: "viewer", input: { suiteId: Id }, output: SavedSuite }),
  update: route("PATCH /suites/:suiteId", "Change a suite", {
    access: "member",
    input: { suiteId: Id, ...optional({ name: Name, ...members }) },
    output: SavedSuite
  }),
  remove: route("DELETE /suites/:suiteId", "Delete a suite with its schedules. Its runs stay", {
    access: "member",
    input: { suiteId: Id }
  }),
  run: route("POST /suites/:suiteId/runs", "Queue a suite's tests", {
    access: "member",
    input: { suiteId: Id, ...runOptions },
    output: SuiteRun
  })
}

const inRepository = { testKey: TestKey, file: text(4000) }
const maxBodyBytes = 32 * 2 ** 20

export const suiteRuns = {
  start: route("POST /projects/:projectId/suite-runs", "Queue saved tests, and a repository's as they are sent", {
    access: "member",
    input: {
      projectId: Id,
      ...optional({
        name: Name,
        ...members,
        tests: many(Schema.Struct({ ...inRepository, definition: StepTest })).annotations({
          description: "Each holds the groups and files that it uses"
        }),
        isOnServer: Schema.Boolean.annotations({
          description:
            "The server's workers run them whatever the environment's runTarget, unless they are barred from it"
        })
      }),
      ...runOptions
    },
    output: SuiteRun,
    maxBodyBytes
  }),
  upload: route("POST /projects/:projectId/uploads", "Add results from another machine to the history", {
    access: "member",
    input: {
      projectId: Id,
      results: many(
        Schema.Struct({
          ...inRepository,
          name: Schema.String,
          result: RunResult,
          isQuarantined: Schema.optional(Schema.Boolean)
        })
      ),
      ...optional({
        name: Name,
        environment: Name,
        baseUrl: line(2000),
        problem: line(2000).annotations({ description: "What kept the run from being complete, outside any test" }),
        isTypical: Schema.Boolean.annotations({
          description: "False for a trial, as with another role or URL, which says nothing of a test's health"
        }),
        savedMs: Schema.JsonNumber.pipe(Schema.between(0, 1e10)).annotations({
          description: "The recorded time of the tests that selection left out"
        })
      }),
      ...buildFields,
      ...idempotency
    },
    output: Schema.Struct({
      ...SuiteRun.fields,
      runIds: Schema.Array(Id).annotations({ description: "In the order of `results`" })
    }),
    maxBodyBytes
  }),
  list: route("GET /projects/:projectId/suite-runs", "List a project's suite runs, newest first", {
    access: "viewer",
    input: {
      projectId: Id,
      ...optional({
        subject: Id.annotations({ description: "The id of a suite, chain or actor scenario" }),
        kind: SuiteRunKind,
        commit: Commit
      }),
      ...paging
    },
    output: Page(SuiteRun)
  }),
  get: route("GET /suite-runs/:suiteRunId", "Read a suite run's verdict", {
    access: "viewer",
    input: { suiteRunId: Id },
    output: SuiteRun
  }),
  runs: route("GET /suite-runs/:suiteRunId/runs", "List a suite run's runs, in the order that they were queued", {
    access: "viewer",
    input: { suiteRunId: Id, status: Schema.optional(RunStatus), ...paging },
    output: Page(RunSummary)
  }),
  wait: route("GET /suite-runs/:suiteRunId/wait", "Read a suite run once it has ended, or at the timeout", {
    access: "viewer",
    allowsAgents: true,
    isCounted: false,
    input: { suiteRunId: Id, ...waiting },
    output: SuiteRun
  }),
  cancel: route("POST /suite-runs/:suiteRunId/cancel", "Cancel the runs that have not ended", {
    access: "member",
    input: { suiteRunId: Id },
    output: SuiteRun
  }),
  junit: route("GET /suite-runs/:suiteRunId/junit", "Get a suite run as JUnit XML", {
    access: "viewer",
    input: { suiteRunId: Id },
    output: Content
  })
}
