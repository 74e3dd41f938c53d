import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { between, Id, Instant, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const Revision = between(1, 2 ** 31 - 1)
const Names = Schema.Array(Schema.String)

export const TestSummary = Schema.Struct({
  id: Id,
  projectId: Id,
  name: Schema.String,
  tags: Names,
  rules: Names,
  revision: Revision,
  createdAt: Instant,
  updatedAt: Instant
}).annotations({ identifier: "TestSummary" })
export type TestSummary = typeof TestSummary.Type

/** A step test that the server owns. Its definition holds every group that it uses. */
export const SavedTest = Schema.Struct({ ...TestSummary.fields, definition: StepTest }).annotations({
  identifier: "Test"
})
export type SavedTest = typeof SavedTest.Type

export const TestVersionSummary = Schema.Struct({
  id: Id,
  testId: Id,
  revision: Revision,
  author: Schema.String,
  note: Schema.String,
  createdAt: Instant
}).annotations({ identifier: "TestVersionSummary" })

export const TestVersion = Schema.Struct({ ...TestVersionSummary.fields, definition: StepTest }).annotations({
  identifier: "TestVersion"
})
export type TestVersion = typeof TestVersion.Type

const draft = {
  definition: StepTest,
  note: Schema.optional(text(2000).annotations({ description: "Why it was written or changed" }))
}
const example = { definition: { name: "The home page opens", steps: [{ action: "goto", url: "/" }] } }

export const tests = {
  list: route("GET /projects/:projectId/tests", "List a project's tests by name", {
    access: "viewer",
    input: {
      projectId: Id,
      ...optional({
        search: text(200).annotations({ description: "Words that its name, description or tags all hold" }),
        tag: Schema.Array(Name).annotations({ description: "Tags that it must all have" }),
        rule: Name.annotations({ description: "A rule that it protects" })
      }),
      ...paging
    },
    output: Page(TestSummary)
  }),
  tags: route("GET /projects/:projectId/tags", "Count a project's tests by tag", {
    access: "viewer",
    input: { projectId: Id },
    output: Schema.Struct({ items: Schema.Array(Schema.Struct({ tag: Schema.String, tests: Schema.Int })) })
  }),
  check: route(
    "POST /projects/:projectId/tests/check",
    "Say why steps could not run in an environment. It saves nothing",
    {
      access: "viewer",
      isAudited: false,
      isAtomic: false,
      input: { projectId: Id, definition: StepTest, environment: Schema.optional(Name) },
      output: Schema.Struct({
        problems: Schema.Array(Schema.Struct({ code: Schema.String, path: Schema.String, message: Schema.String }))
      }),
      example
    }
  ),
  create: route("POST /projects/:projectId/tests", "Save a test", {
    access: "member",
    input: { projectId: Id, ...draft },
    output: SavedTest,
    example
  }),
  get: route("GET /tests/:testId", "Read a test", { access: "viewer", input: { testId: Id }, output: SavedTest }),
  update: route("PUT /tests/:testId", "Save a new version of a test, unless somebody else has meanwhile", {
    access: "member",
    input: { testId: Id, revision: Revision.annotations({ description: "The revision that was edited" }), ...draft },
    output: SavedTest,
    example
  }),
  remove: route("DELETE /tests/:testId", "Delete a test with its versions", {
    access: "member",
    input: { testId: Id }
  }),
  versions: route("GET /tests/:testId/versions", "List a test's versions, newest first", {
    access: "viewer",
    input: { testId: Id, ...paging },
    output: Page(TestVersionSummary)
  }),
  version: route("GET /tests/:testId/versions/:revision", "Read a version of a test", {
    access: "viewer",
    input: { testId: Id, revision: Revision },
    output: TestVersion
  })
}
