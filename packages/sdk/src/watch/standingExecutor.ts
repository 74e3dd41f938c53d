import { folderOfSuite } from "@vera/catalog"
import { Executor, type Job } from "@vera/core"
import type { Workspace } from "@vera/impact"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ScopedRef from "effect/ScopedRef"
import * as Stream from "effect/Stream"
import { LocalExecutor } from "../run/LocalExecutor.ts"

/**
 * An executor that keeps Playwright standing by between passes, until the scope closes or `standDown` runs. Step tests
 * keep a browser.
 */
export const standingExecutor = Effect.gen(function* () {
  const { KeptBrowser, WarmPlaywrightExecutor } = yield* Effect.promise(() => import("@vera/runner"))
  const build = Effect.map(Layer.build(WarmPlaywrightExecutor), Context.get(Executor))
  const current = yield* ScopedRef.fromAcquire(build)
  const standDown = ScopedRef.set(current, build)
  const local = yield* Effect.provide(Executor, LocalExecutor)
  const browser = yield* Layer.build(KeptBrowser)
  const executorFor = ({ steps, environment }: Job) => {
    if (!steps) return ScopedRef.get(current)
    // Without `start`, a web server may stand by for Playwright, with code from before the save. Steps must not find it.
    return Effect.as(environment.start ? Effect.void : standDown, local)
  }
  const run = (job: Job) =>
    Stream.unwrap(Effect.map(executorFor(job), (executor) => Stream.provideSomeContext(executor.run(job), browser)))
  return { layer: Layer.succeed(Executor, { run }), standDown }
})

/** A job of no tests runs nothing, and leaves a warm executor ready for a real one. */
export const standBy = ({ root, snapshot, suites, playwrightArgs: args, environment }: Workspace) =>
  Effect.flatMap(Executor, (executor) =>
    Effect.forEach(suites.filter((suite) => folderOfSuite(suite) === undefined).slice(0, 1), (suite) => {
      const files = new Set(snapshot.files.keys())
      return Stream.runDrain(executor.run({ root, files, suite, tests: [], args, environment, onOutput: () => {} }))
    })
  )
