import * as Schema from "effect/Schema"
import { Id, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { Commit } from "../runs/RunOptions.ts"

export const CoverageKind = Schema.Literal("pages", "journeys", "rules", "files")
export type CoverageKind = typeof CoverageKind.Type

/** From the worst to the best. */
export const CoverageStatus = Schema.Literal("uncovered", "partial", "covered")
export type CoverageStatus = typeof CoverageStatus.Type

const Tally = Schema.Record({ key: CoverageStatus, value: Schema.Int })

/** A page, journey, rule or source file, or a folder of files. */
export const CoverageCell = Schema.Struct({
  key: Schema.String.annotations({ description: "A path, a journey's id or a rule's key" }),
  name: Schema.String,
  isFolder: Schema.Boolean,
  status: CoverageStatus,
  detail: Schema.String.annotations({ description: "Why it has this status" }),
  tests: Schema.Int.annotations({ description: "How many tests reach it" }),
  size: Schema.Int.annotations({ description: "Its functions, a journey's pages, or else 1" }),
  reached: Schema.Int.annotations({ description: "How much of `size` a test reaches" })
}).annotations({ identifier: "CoverageCell" })
export type CoverageCell = typeof CoverageCell.Type

const Strings = Schema.Array(Schema.String)

/** What a checkout holds and footprints cannot show: the code that nothing ran, and the repository's rules. */
export const Inventory = Schema.Struct({
  version: Schema.Literal(1),
  files: Schema.Array(
    Schema.Struct({
      path: text(4000),
      functions: Schema.Array(Schema.Struct({ name: Schema.String, line: Schema.NonNegativeInt }))
    })
  ).pipe(Schema.maxItems(50_000)),
  rules: Schema.Array(
    Schema.Struct({
      key: Schema.String,
      statement: Schema.String,
      paths: Strings.annotations({ description: "The files that its globs match" }),
      routes: Schema.Array(text(1000)).pipe(Schema.maxItems(200)),
      tests: Strings.annotations({ description: "The keys of the tests that claim it" })
    })
  ).pipe(Schema.maxItems(1000))
}).annotations({ identifier: "Inventory" })
export type Inventory = typeof Inventory.Type

export const coverage = {
  map: route("GET /projects/:projectId/coverage-map", "List one kind of the coverage map's cells, gaps first", {
    access: "viewer",
    input: {
      projectId: Id,
      kind: CoverageKind,
      ...optional({
        folder: text(4000).annotations({ description: "For files: the folder whose entries are listed" }),
        search: text(200).annotations({ description: "Lists the matches at any depth, and no folders" })
      }),
      ...paging
    },
    output: Schema.Struct({
      ...Page(CoverageCell).fields,
      total: Schema.Int.annotations({ description: "The cells on all pages together" }),
      tallies: Schema.Record({ key: CoverageKind, value: Tally }).annotations({ description: "Of the whole project" }),
      commit: Schema.NullOr(Schema.String).annotations({ description: "Of the inventory. Null when none was sent" })
    })
  }),
  cell: route("GET /projects/:projectId/coverage-map/cell", "Read a cell's parts, and list the tests that reach it", {
    access: "viewer",
    input: { projectId: Id, kind: CoverageKind, key: text(4000), ...paging },
    output: Schema.Struct({
      cell: Schema.NullOr(CoverageCell),
      parts: Schema.Array(
        Schema.Struct({ name: Schema.String, line: Schema.NullOr(Schema.Int), tests: Schema.Int })
      ).annotations({ description: "Up to 500 of a file's functions, a journey's pages or a rule's files" }),
      ...Page(
        Schema.Struct({
          testKey: Schema.String,
          name: Schema.String,
          file: Schema.NullOr(Schema.String).annotations({ description: "Null for a test that the server owns" })
        })
      ).fields
    })
  }),
  putInventory: route("PUT /projects/:projectId/inventory", "Keep the functions and rules of the default branch", {
    access: "member",
    isAudited: false,
    isCounted: false,
    input: { projectId: Id, commit: Commit, inventory: Inventory },
    maxBodyBytes: 16 * 2 ** 20
  })
}
