import * as Schema from "effect/Schema"
import { Change } from "./Change.ts"
import { Refusal } from "./Refusal.ts"
import { ProposalStatus, ReviewEntry } from "./review.ts"

/** An edit of a repository's file. `start` counts UTF-16 units of the whole file, a byte order mark included. */
export const Splice = Schema.Struct({
  file: Schema.String,
  start: Schema.Number,
  before: Schema.String,
  after: Schema.String
})
export type Splice = typeof Splice.Type

export const RepairedTest = Schema.Struct({ id: Schema.String, name: Schema.String, file: Schema.String })
export type RepairedTest = typeof RepairedTest.Type

/** Edits to a repository's files with which each of `tests` passed, and without which it failed. */
export const Proposal = Schema.Struct({
  version: Schema.Literal(1),
  id: Schema.String,
  status: ProposalStatus,
  tests: Schema.Array(RepairedTest),
  /** One for each cause. */
  changes: Schema.Array(Change),
  needsPerson: Schema.Boolean,
  /** A unified diff. */
  diff: Schema.String,
  /** Their positions are those before any of them is applied. */
  splices: Schema.Array(Splice),
  /** By file, the digest that it must have for the next decision. */
  basis: Schema.Record({ key: Schema.String, value: Schema.String }),
  audit: Schema.Array(ReviewEntry)
})
export type Proposal = typeof Proposal.Type

export const TestRefusal = Schema.Struct({ test: RepairedTest, ...Refusal.omit("question").fields })
export type TestRefusal = typeof TestRefusal.Type
