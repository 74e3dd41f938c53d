import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { between, Id, Instant, line, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { EnvironmentName, idempotency, roleOption, waiting } from "../runs/RunOptions.ts"

/** `drafting`: Vera is reading the pages, or waiting for the model. `failed`: it got no test that it could propose. */
const status = Schema.Literal("drafting", "proposed", "failed", "approved", "rejected")

export const FirstRun = Schema.Struct({
  outcome: Schema.Literal("pending", "reproduced", "failed_otherwise", "passed", "inconclusive").annotations({
    description: "`reproduced`: it failed at `failsAt`, and showed `symptom` if there is one"
  }),
  message: Schema.String
}).annotations({ identifier: "FirstRun" })
export type FirstRun = typeof FirstRun.Type

export const TestProposal = Schema.Struct({
  id: Id,
  projectId: Id,
  issueId: Schema.NullOr(Id).annotations({ description: "The bug that it reproduces. Null for new coverage" }),
  goal: Schema.String.annotations({ description: "What was asked for, or the issue's title" }),
  status,
  isGenerated: Schema.Boolean.annotations({ description: "A model wrote it" }),
  author: Schema.String,
  environment: Schema.String,
  definition: Schema.NullOr(StepTest),
  failsAt: Schema.NullOr(Schema.Int).annotations({ description: "The position in `steps` at which the bug shows" }),
  symptom: Schema.NullOr(Schema.String).annotations({ description: "Words that the failure must show" }),
  message: Schema.NullOr(Schema.String).annotations({
    description: "The model's explanation, or why there is no test"
  }),
  warnings: Schema.Array(Schema.String),
  testId: Schema.NullOr(Id),
  runId: Schema.NullOr(Id),
  firstRun: Schema.NullOr(FirstRun).annotations({ description: "What the run that approval started has shown" }),
  createdAt: Instant
}).annotations({ identifier: "TestProposal" })
export type TestProposal = typeof TestProposal.Type

const drafting = {
  ...optional({
    urls: Schema.Array(line(2000))
      .pipe(Schema.maxItems(4))
      .annotations({ description: "The pages that the model is shown. Vera opens them, and does nothing on them" }),
    environment: EnvironmentName
  }),
  ...roleOption,
  ...idempotency
}
const one = { testProposalId: Id }

export const testProposals = {
  repro: route("POST /issues/:issueId/test-proposals", "Propose a test that reproduces a bug: yours, or the model's", {
    access: "member",
    input: {
      issueId: Id,
      ...optional({
        definition: StepTest,
        failsAt: between(0, 9999).annotations({ description: "With `definition`. By default, its last assertion" }),
        symptom: line(500).annotations({ description: "Words that the failure must show, such as the wrong total" })
      }),
      ...drafting
    },
    output: TestProposal,
    example: {
      definition: {
        name: "The cart has a title",
        steps: [
          { action: "goto", url: "/cart" },
          { action: "expect", title: "Cart" }
        ]
      }
    }
  }),
  cover: route("POST /projects/:projectId/test-proposals", "Have the model propose a test for what no test covers", {
    access: "member",
    input: {
      projectId: Id,
      ...optional({
        goal: text(4000),
        rule: line(200).annotations({ description: "The key of a rule that the test is to protect" })
      }),
      ...drafting
    },
    output: TestProposal
  }),
  list: route("GET /projects/:projectId/test-proposals", "List a project's proposed tests, newest first", {
    access: "viewer",
    input: { projectId: Id, ...optional({ issueId: Id, status: Schema.Array(status) }), ...paging },
    output: Page(TestProposal)
  }),
  get: route("GET /test-proposals/:testProposalId", "Read a proposed test", {
    access: "viewer",
    input: one,
    output: TestProposal
  }),
  wait: route("GET /test-proposals/:testProposalId/wait", "Read it once its draft, or its first run, has ended", {
    access: "viewer",
    isCounted: false,
    input: { ...one, timeoutMs: waiting.timeoutMs },
    output: TestProposal
  }),
  approve: route(
    "POST /test-proposals/:testProposalId/approve",
    "Save, link and run it. Asked again, it does no more",
    {
      access: "member",
      input: one,
      output: TestProposal
    }
  ),
  reject: route("POST /test-proposals/:testProposalId/reject", "Turn a proposed test down", {
    access: "member",
    input: one,
    output: TestProposal
  })
}
