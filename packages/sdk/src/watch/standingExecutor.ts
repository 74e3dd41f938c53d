import { Executor } from "@vera/core"
import type { Workspace } from "@vera/impact"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ScopedRef from "effect/ScopedRef"
import * as Stream from "effect/Stream"

/** An executor that keeps Playwright standing by between passes, until the scope closes or `standDown` runs. */
export const standingExecutor = Effect.gen(function* () {
  const { WarmPlaywrightExecutor } = yield* Effect.promise(() => import("@vera/runner"))
  const build = Effect.map(Layer.build(WarmPlaywrightExecutor), Context.get(Executor))
  const current = yield* ScopedRef.fromAcquire(build)
  return {
    layer: Layer.effect(Executor, ScopedRef.get(current)),
    standDown: ScopedRef.set(current, build)
  }
})

/** A job of no tests runs nothing, and leaves a warm executor ready for a real one. */
export const standBy = ({ root, snapshot, suites, playwrightArgs: args, environment }: Workspace) =>
  Effect.flatMap(Executor, (executor) =>
    Effect.forEach(suites.slice(0, 1), (suite) => {
      const files = new Set(snapshot.files.keys())
      return Stream.runDrain(executor.run({ root, files, suite, tests: [], args, environment, onOutput: () => {} }))
    })
  )
