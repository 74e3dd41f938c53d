import * as Schema from "effect/Schema"
import { FootprintHead, Tree } from "./Footprint.ts"

/** Rises whenever the format, or the way code is named, changes. */
export const mapVersion = 1

/**
 * Footprints turned inside out, so that a look-up reads only the subjects that it asks about.
 *
 * Each line of `sets` is a set of positions in `rows`, as comma-separated runs. A run is how many rows to skip and
 * then, after a `+` unless it is 1, how many to take. A subject's entry has a line for each member: the number of a
 * line in `sets`, a space, and the member's name as it would stand in a JSON string. The empty name stands for the
 * subject itself. Numbers are in base 36 and count from 0.
 */
export const FootprintMap = Schema.Struct({
  version: Schema.Literal(mapVersion),
  trees: Schema.Array(Tree),
  rows: Schema.Array(
    Schema.Struct({ ...FootprintHead.fields, tree: Schema.NonNegativeInt, channels: Schema.Array(Schema.String) })
  ),
  sets: Schema.String,
  channels: Schema.Record({
    key: Schema.String,
    value: Schema.Struct({ subjects: Schema.Array(Schema.String), entries: Schema.Array(Schema.String) })
  })
}).pipe(
  Schema.filter((map) => map.rows.every((row) => row.tree < map.trees.length) || "a footprint names a missing tree")
)
export type FootprintMap = typeof FootprintMap.Type
