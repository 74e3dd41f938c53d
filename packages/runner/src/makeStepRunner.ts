import * as Effect from "effect/Effect"
import type { MakeStepRunner } from "./run/StepRunner.ts"

/** A runner for step tests. Closing the scope cancels those that still run, and ends every browser. */
export const makeStepRunner: MakeStepRunner = (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./run/openStepRunner.ts")),
    ({ openStepRunner }) => openStepRunner(options)
  )
