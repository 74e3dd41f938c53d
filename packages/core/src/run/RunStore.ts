import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { AppReport } from "../report/Report.ts"
import type { VeraError } from "../VeraError.ts"
import { TestResult } from "./TestResult.ts"

/** What is known of a run of `verify`. */
export const Verification = Schema.Struct({
  label: Schema.optional(Schema.String),
  /** A server's project. */
  project: Schema.optional(Schema.String),
  environment: Schema.optional(Schema.String),
  role: Schema.optional(Schema.String)
})
export type Verification = typeof Verification.Type

export const Run = Schema.Struct({
  version: Schema.Literal(1),
  startedAtMs: Schema.Number,
  /** Absent outside a git repository. */
  commit: Schema.optional(Schema.String),
  /** As in `Head` and `Report`. */
  edits: Schema.optional(Schema.String),
  environment: Schema.optional(Schema.String),
  doubt: Schema.optional(Schema.String),
  app: Schema.optional(AppReport),
  results: Schema.Array(TestResult),
  verification: Schema.optional(Verification)
})
export type Run = typeof Run.Type

export class RunStore extends Context.Tag("vera/RunStore")<
  RunStore,
  {
    /** It replaces a run that this process added with the same start. */
    readonly add: (run: Run) => Effect.Effect<void, VeraError>
    /** Newest first. A store may forget old runs. */
    readonly recent: (limit: number) => Effect.Effect<ReadonlyArray<Run>, VeraError>
  }
>() {}
