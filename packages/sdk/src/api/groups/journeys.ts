import * as Schema from "effect/Schema"
import { Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const PagePath = line(500)
  .pipe(Schema.pattern(/^\/[^?#]*$/, { message: () => "must be a path such as /orders/:id, with no query" }))
  .annotations({ description: "A path, in which `:name` or `*` is any one segment", examples: ["/cart"] })

const pages = Schema.NonEmptyArray(PagePath).pipe(Schema.maxItems(50))
const description = text(2000)

export const JourneyCoverage = Schema.Struct({
  status: Schema.Literal("covered", "partial", "uncovered").annotations({
    description: "Covered when one test visits every page, and partial when any page is visited"
  }),
  tests: Schema.Array(Schema.String).annotations({ description: "The keys of up to 20 tests that visit every page" }),
  pages: Schema.Array(Schema.Struct({ page: Schema.String, tests: Schema.Int }))
})
export type JourneyCoverage = typeof JourneyCoverage.Type

/** A named path through the app. It is an entry in the coverage map, and never runs. */
export const Journey = Schema.Struct({
  id: Id,
  projectId: Id,
  name: Name,
  description,
  pages,
  coverage: JourneyCoverage,
  createdAt: Instant
}).annotations({ identifier: "Journey" })
export type Journey = typeof Journey.Type

export const journeys = {
  list: route("GET /projects/:projectId/journeys", "List a project's journeys by name, with their coverage", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(Journey)
  }),
  create: route("POST /projects/:projectId/journeys", "Add a journey to the coverage map. It never runs", {
    access: "member",
    input: { projectId: Id, name: Name, pages, ...optional({ description }) },
    output: Journey
  }),
  get: route("GET /journeys/:journeyId", "Read a journey", {
    access: "viewer",
    input: { journeyId: Id },
    output: Journey
  }),
  update: route("PATCH /journeys/:journeyId", "Change a journey", {
    access: "member",
    input: { journeyId: Id, ...optional({ name: Name, pages, description }) },
    output: Journey
  }),
  remove: route("DELETE /journeys/:journeyId", "Delete a journey", { access: "member", input: { journeyId: Id } })
}
