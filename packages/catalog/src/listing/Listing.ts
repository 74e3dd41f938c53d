import { Suite } from "@vera/core"
import * as Schema from "effect/Schema"

const Pattern = Schema.Union(Schema.String, Schema.Struct({ source: Schema.String, flags: Schema.String }))
export type Pattern = typeof Pattern.Type

/** What `playwright test --list` found, with all that the answer depends on. */
export const Listing = Schema.Struct({
  suite: Suite,
  /** Where each project looks for specs. */
  searches: Schema.Array(Schema.Struct({ folder: Schema.String, match: Schema.Array(Pattern) })),
  /** Modules that were loaded, files that were read, and folders (ending in `/`) that the specs listed. */
  inputs: Schema.Array(Schema.String),
  errors: Schema.Array(Schema.String)
})
export type Listing = typeof Listing.Type
