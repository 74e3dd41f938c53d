import * as Schema from "effect/Schema"
import { Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const Patterns = Schema.Array(line(1000)).pipe(Schema.maxItems(200))

const key = Name.pipe(Schema.pattern(/^\S+$/, { message: () => "must be a name without spaces" })).annotations({
  description: "What tests claim it by: the `id` of .vera/rules.json",
  examples: ["tax-shown"]
})
const statement = text(2000)
const scope = { paths: Patterns, routes: Patterns }
const draft = { key, statement, ...optional(scope) }

/** Something that must stay true of the product. */
export const SavedRule = Schema.Struct({
  id: Id,
  projectId: Id,
  key,
  statement,
  ...scope,
  tests: Schema.Int.annotations({ description: "How many saved tests claim it" }),
  createdAt: Instant
}).annotations({ identifier: "Rule" })
export type SavedRule = typeof SavedRule.Type

export const rules = {
  list: route("GET /projects/:projectId/rules", "List a project's rules by key", {
    access: "viewer",
    input: { projectId: Id, ...optional({ key }), ...paging },
    output: Page(SavedRule)
  }),
  create: route("POST /projects/:projectId/rules", "Create a rule", {
    access: "member",
    input: { projectId: Id, ...draft },
    output: SavedRule
  }),
  merge: route("PUT /projects/:projectId/rules", "Add or replace rules by key, such as a repository's. Others stay", {
    access: "member",
    input: { projectId: Id, rules: Schema.Array(Schema.Struct(draft)).pipe(Schema.maxItems(1000)) }
  }),
  get: route("GET /rules/:ruleId", "Read a rule", { access: "viewer", input: { ruleId: Id }, output: SavedRule }),
  update: route("PATCH /rules/:ruleId", "Change a rule. Its key stays, since tests claim it by that", {
    access: "member",
    input: { ruleId: Id, ...optional({ statement, ...scope }) },
    output: SavedRule
  }),
  remove: route("DELETE /rules/:ruleId", "Delete a rule", { access: "member", input: { ruleId: Id } })
}
