import * as Schema from "effect/Schema"
import { FootprintHead, Tree } from "./Footprint.ts"

/** Rises whenever the format, or the way code is named, changes. */
export const mapVersion = 1

/**
 * Footprints turned inside out, so that a look-up reads only the subjects that it asks about.
 *
 * A set is a list of positions in `rows`, as comma-separated base-36 numbers that say in turn how many rows to skip
 * and how many to take. A subject's entry is a line for each member: the set's position in `sets` in base 36, a
 * space, and the member's name as it would stand in a JSON string. The empty name stands for the subject itself.
 */
export const FootprintMap = Schema.Struct({
  version: Schema.Literal(mapVersion),
  trees: Schema.Array(Tree),
  rows: Schema.Array(
    Schema.Struct({ ...FootprintHead.fields, tree: Schema.NonNegativeInt, channels: Schema.Array(Schema.String) })
  ),
  sets: Schema.Array(Schema.String),
  channels: Schema.Record({
    key: Schema.String,
    value: Schema.Struct({ subjects: Schema.Array(Schema.String), entries: Schema.Array(Schema.String) })
  })
}).pipe(
  Schema.filter((map) => map.rows.every((row) => row.tree < map.trees.length) || "a footprint names a missing tree")
)
export type FootprintMap = typeof FootprintMap.Type
