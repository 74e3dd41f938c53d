import * as Schema from "effect/Schema"
import { Status } from "../run/Outcome.ts"
import { Variant } from "../test/TestCase.ts"

/** The state of a working directory. With a commit's own hashes, it pins the content of every file. */
export const Tree = Schema.Struct({
  commit: Schema.String.pipe(Schema.pattern(/^[0-9a-f]{40,64}$/)),
  /** Git's hash of each file that differs from the commit, or null for one that was deleted. Ignored env files count. */
  dirty: Schema.Record({ key: Schema.String, value: Schema.NullOr(Schema.String) })
})
export type Tree = typeof Tree.Type

/** All of a footprint but what the test used. */
export const FootprintHead = Schema.Struct({
  test: Schema.String,
  ...Variant.fields,
  /** The hash of the test's file. */
  revision: Schema.String,
  /** The digest of the environment's variables, role and emulation, if it set any. */
  conditions: Schema.optional(Schema.String),
  status: Status,
  durationMs: Schema.Number,
  recordedAtMs: Schema.Number
})
export type FootprintHead = typeof FootprintHead.Type

/** Subjects, each with its members. */
export type Channel = ReadonlyMap<string, Iterable<string>>

/**
 * What one variant of a test used in one run. A channel that is absent, or that the `gaps` channel names, is blind,
 * not empty.
 *
 * | Channel | Subject | Members |
 * | --- | --- | --- |
 * | `browser`, `server` | A file that was loaded | Its functions that ran |
 * | `erased` | A file that was loaded | Its functions that the build holds no code for |
 * | `opaque` | A file that was loaded, and whose functions could not be told apart | |
 * | `packages` | An installed package that was loaded | |
 * | `requests` | A URL's path | Methods |
 * | `pages` | A page on which it used an element | |
 * | `reads` | A file read as data, or a folder listed | |
 * | `styles` | The digest of a tag, class, id or attribute that was on a page | |
 * | `locales`, `messages` | A language, or a translation key, that was shown | |
 * | `symptoms` | The digest of a page error, a failed request, or the way that the test failed. Absent if there was none | |
 * | `gaps` | An incomplete channel | Why |
 */
export interface Footprint extends FootprintHead {
  readonly tree: Tree
  readonly channels: Readonly<Record<string, Channel>>
}
