import * as Schema from "effect/Schema"
import { TestResult } from "../run/TestResult.ts"
import { ErrorCode } from "../VeraError.ts"
import { Head } from "./Head.ts"

export const Reason = Schema.Struct({
  kind: Schema.Literal(
    ...(["code", "value", "style", "data", "file", "package", "route", "selector", "test"] as const),
    ...(["global", "blind", "no-footprint", "stale", "failed", "needed", "always-run"] as const)
  ),
  /** The changed file behind the reason, when there is one. */
  path: Schema.optional(Schema.String),
  detail: Schema.String
})
export type Reason = typeof Reason.Type

export const ChangeReport = Schema.Struct({
  path: Schema.String,
  status: Schema.Literal("added", "modified", "deleted", "renamed"),
  oldPath: Schema.optional(Schema.String),
  /** `unreached` is a change that no test reaches: it is untested, not safe. `global` and `blind` select every test. */
  effect: Schema.Literal("mapped", "unreached", "inert", "global", "blind"),
  detail: Schema.optional(Schema.String),
  /** The changed pieces of the file that no test reaches. */
  unreached: Schema.Array(Schema.Struct({ name: Schema.String, line: Schema.optional(Schema.Number) }))
})
export type ChangeReport = typeof ChangeReport.Type

export const SelectedTest = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  file: Schema.String,
  line: Schema.Number,
  titlePath: Schema.Array(Schema.String),
  reasons: Schema.Array(Reason),
  /** How long it took when it was recorded. */
  durationMs: Schema.optional(Schema.Number)
})
export type SelectedTest = typeof SelectedTest.Type

export const RuleReport = Schema.Struct({
  id: Schema.String,
  statement: Schema.String,
  status: Schema.Literal("covered", "partial", "uncovered"),
  detail: Schema.String
})
export type RuleReport = typeof RuleReport.Type

/** A test id, label, text or route that the diff takes away while tests still use it. */
export const LostSelector = Schema.Struct({
  kind: Schema.String,
  value: Schema.String,
  path: Schema.String,
  /** `file:line` of each use. */
  usedAt: Schema.Array(Schema.String)
})
export type LostSelector = typeof LostSelector.Type

export const AppReport = Schema.Struct({
  urls: Schema.Array(Schema.String),
  /** Whether the app was seen to hold the working tree's code. */
  build: Schema.Literal("verified", "unverified", "stale"),
  detail: Schema.String
})
export type AppReport = typeof AppReport.Type

/** What `check` and `test` answer, as data. */
export const Report = Schema.Struct({
  /** Null when no diff was read. */
  base: Schema.NullOr(Schema.Struct({ ref: Schema.String, commit: Schema.String })),
  head: Schema.optional(Head),
  /** The name of the environment, if one was chosen. */
  environment: Schema.optional(Schema.String),
  totalTests: Schema.Number,
  /** The recorded time of the tests that were not selected. */
  savedMs: Schema.optional(Schema.Number),
  /** `planned` has the ids of the tests of all shards. */
  shard: Schema.optional(
    Schema.Struct({
      index: Schema.Int,
      total: Schema.Int.pipe(Schema.between(1, 1000)),
      /** The Playwright projects that `--project` chose, if it left any out. */
      projects: Schema.optional(Schema.Array(Schema.String)),
      planned: Schema.Array(Schema.String)
    })
  ),
  /** Tests by the state of their footprint. No change since it was recorded touches a `fresh` one. */
  footprints: Schema.optional(Schema.Struct({ fresh: Schema.Number, stale: Schema.Number, missing: Schema.Number })),
  changes: Schema.Array(ChangeReport),
  /** Likeliest to fail first. */
  tests: Schema.Array(SelectedTest),
  rules: Schema.Array(RuleReport),
  lostSelectors: Schema.Array(LostSelector),
  /** Empty unless tests were run. */
  results: Schema.Array(TestResult),
  startedAtMs: Schema.optional(Schema.Number),
  /** Why the passes prove nothing: the build was stale, something went wrong outside the tests, or environments mix. */
  doubt: Schema.optional(Schema.String),
  app: Schema.optional(AppReport),
  /** How many tests got a new footprint. */
  recorded: Schema.optional(Schema.Number),
  /** After a shadow run: the ids of failing tests that selection had left out. */
  missed: Schema.optional(Schema.Array(Schema.String)),
  warnings: Schema.Array(Schema.String),
  exitCode: Schema.Literal(0, 1, 2, 3, 4),
  exitReason: Schema.String
})
export type Report = typeof Report.Type

/** What `--json` prints in place of a report when a command cannot produce one. */
export const ErrorReport = Schema.Struct({
  code: Schema.Union(ErrorCode, Schema.Literal("interrupted", "internal")),
  exitCode: Schema.Number,
  exitReason: Schema.String
})
export type ErrorReport = typeof ErrorReport.Type
