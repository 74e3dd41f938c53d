import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { PlannedTest } from "../run/Executor.ts"
import type { VeraError } from "../VeraError.ts"
import type { Proposal } from "./Proposal.ts"
import type { SpecPass } from "./SpecPass.ts"
import type { Touches } from "./Touches.ts"

/** A repository's memory for repairs. */
export class RepairStore extends Context.Tag("vera/RepairStore")<
  RepairStore,
  {
    /** Of the test's last passing run. */
    readonly touches: (testId: string) => Effect.Effect<Touches | undefined>
    readonly saveTouches: (testId: string, touches: Touches) => Effect.Effect<void>
    readonly specPass: (test: PlannedTest) => Effect.Effect<SpecPass | undefined>
    /** Also replaces the test's `touches`. */
    readonly saveSpecPass: (test: PlannedTest, pass: SpecPass) => Effect.Effect<void>
    /** Of every status, oldest first. */
    readonly proposals: Effect.Effect<ReadonlyArray<Proposal>, VeraError>
    /** Replaces the proposal with the same id. */
    readonly save: (proposal: Proposal) => Effect.Effect<void, VeraError>
  }
>() {}
