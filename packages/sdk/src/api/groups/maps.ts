import * as Schema from "effect/Schema"
import { Content } from "../Content.ts"
import { Id, Instant, line, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

export const MapLayer = Schema.Struct({
  id: Id,
  branch: Schema.NullOr(Schema.String).annotations({ description: "Null for clean checkouts of the default branch" }),
  revision: Schema.Int.annotations({ description: "Rises with every merge" }),
  tests: Schema.Int,
  footprints: Schema.Int,
  commit: Schema.NullOr(Schema.String).annotations({ description: "Of its newest footprint" }),
  updatedAt: Instant
}).annotations({ identifier: "MapLayer" })
export type MapLayer = typeof MapLayer.Type

const layer = {
  projectId: Id,
  branch: Schema.optional(
    line(250).annotations({ description: "Without it, the layer that clean checkouts of the default branch write" })
  )
}
const channel = Schema.Literal("browser", "server", "requests").annotations({
  description: "Source files that ran in the browser or the server, or the paths of requests"
})

export const maps = {
  list: route("GET /projects/:projectId/maps", "List a project's layers of footprints", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(MapLayer)
  }),
  download: route("GET /projects/:projectId/map", "Download a layer as a map file", {
    access: "viewer",
    input: layer,
    output: Content
  }),
  merge: route(
    "PUT /projects/:projectId/map",
    "Merge a map file into a layer. If its JSON has a list `keep` of test ids, every other test's footprints go",
    { access: "member", input: { ...layer, content: Content }, output: MapLayer, maxBodyBytes: 16 * 2 ** 20 }
  ),
  remove: route("DELETE /projects/:projectId/map", "Delete a layer", { access: "member", input: layer }),
  coverage: route("GET /projects/:projectId/coverage", "List files or paths, each with how many tests reach it", {
    access: "viewer",
    input: { ...layer, channel, ...optional({ search: text(200) }), ...paging },
    output: Page(Schema.Struct({ subject: Schema.String, tests: Schema.Int }))
  }),
  reachers: route("GET /projects/:projectId/coverage/tests", "List the tests that reach a file or a path", {
    access: "viewer",
    input: { ...layer, channel, subject: text(4000), ...paging },
    output: Page(Schema.Struct({ testKey: Schema.String }))
  })
}
