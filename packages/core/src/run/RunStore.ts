import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { VeraError } from "../VeraError.ts"
import { TestResult } from "./TestResult.ts"

export const Run = Schema.Struct({
  version: Schema.Literal(1),
  startedAtMs: Schema.Number,
  commit: Schema.String,
  results: Schema.Array(TestResult)
})
export type Run = typeof Run.Type

export class RunStore extends Context.Tag("vera/RunStore")<
  RunStore,
  {
    readonly add: (run: Run) => Effect.Effect<void, VeraError>
    /** Newest first. A store may forget old runs. */
    readonly recent: (limit: number) => Effect.Effect<ReadonlyArray<Run>, VeraError>
  }
>() {}
