import * as Schema from "effect/Schema"
import { Id, Instant, line, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const title = line(300)
const severity = Schema.Literal("low", "medium", "high", "critical")
const status = Schema.Literal("open", "in_progress", "resolved", "closed")
const description = text(50_000)

export const RegressionTest = Schema.Struct({
  testId: Id,
  name: Schema.String,
  state: Schema.Literal("not_run", "failing", "passing", "fixed").annotations({
    description: "By its latest run. `fixed` passes and has failed before; `passing` has never shown the bug"
  }),
  runId: Schema.NullOr(Id),
  failingIn: Schema.Array(Schema.String).annotations({ description: "The environments where its latest run failed" })
})
export type RegressionTest = typeof RegressionTest.Type

export const Issue = Schema.Struct({
  id: Id,
  projectId: Id,
  number: Schema.Int.annotations({ description: "Counts from 1 in each project" }),
  title,
  description,
  severity,
  status,
  runId: Schema.NullOr(Id).annotations({ description: "The run that showed it" }),
  reporter: Schema.String,
  tests: Schema.Array(RegressionTest).annotations({
    description: "Its regression tests"
  }),
  reopenedAt: Schema.NullOr(Instant).annotations({ description: "When a regression test last reopened it" }),
  reopenedByRunId: Schema.NullOr(Id),
  createdAt: Instant,
  updatedAt: Instant
}).annotations({ identifier: "Issue" })
export type Issue = typeof Issue.Type

export const issues = {
  list: route("GET /projects/:projectId/issues", "List a project's issues, newest first", {
    access: "viewer",
    input: {
      projectId: Id,
      ...optional({ status: Schema.Array(status), severity, testId: Id, search: text(200) }),
      ...paging
    },
    output: Page(Issue)
  }),
  create: route("POST /projects/:projectId/issues", "File an issue, by default of medium severity", {
    access: "member",
    input: { projectId: Id, title, ...optional({ description, severity, runId: Id }) },
    output: Issue
  }),
  get: route("GET /issues/:issueId", "Read an issue", { access: "viewer", input: { issueId: Id }, output: Issue }),
  update: route("PATCH /issues/:issueId", "Change an issue", {
    access: "member",
    input: { issueId: Id, ...optional({ title, description, severity, status }) },
    output: Issue
  }),
  link: route("PUT /issues/:issueId/tests/:testId", "Link a test of the same project to an issue", {
    access: "member",
    input: { issueId: Id, testId: Id },
    output: Issue
  }),
  unlink: route("DELETE /issues/:issueId/tests/:testId", "Take a test off an issue", {
    access: "member",
    input: { issueId: Id, testId: Id }
  })
}
