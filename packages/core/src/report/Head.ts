import * as Schema from "effect/Schema"

/** The code that a report or a run speaks of. */
export const Head = Schema.Struct({
  commit: Schema.String,
  /** A digest of what differed from the commit; absent when nothing did. */
  edits: Schema.optional(Schema.String)
})
export type Head = typeof Head.Type

export const isSameHead = (a: Head | undefined, b: Head | undefined): boolean =>
  a?.commit === b?.commit && a?.edits === b?.edits
