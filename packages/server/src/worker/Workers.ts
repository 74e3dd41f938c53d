import { hostname } from "node:os"
import { Secrets } from "@vera/catalog/inside"
import { VeraError } from "@vera/core"
import { errorResult } from "@vera/sdk/api"
import { type Ending, makePerformer, type Perform, persist, runWorker } from "@vera/sdk/worker"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as RcMap from "effect/RcMap"
import * as Runtime from "effect/Runtime"
import * as Schedule from "effect/Schedule"
import { asRefusals } from "../access/implement.ts"
import { currentGuard } from "../guard/currentGuard.ts"
import { Listener } from "../http/Listener.ts"
import { SqlLeases } from "../lease/SqlLeases.ts"
import type { Services } from "../Services.ts"
import { Settings } from "../settings/Settings.ts"
import { guardedPerformer } from "./guardedPerformer.ts"

const noSandbox =
  "Chromium runs without its sandbox here. To give it one, run the server as a user other than root, on a machine that allows user namespaces: see docs/security.md."

const logEnding = ({ lease: { runId, workspaceId }, ...ending }: Ending) =>
  Effect.annotateLogs(Effect.logInfo(`run ${ending.outcome}`), {
    runId,
    workspaceId,
    ...(ending.outcome === "finished" ? { status: ending.result.status } : { reason: ending.reason })
  })

/** Executes the runs whose target is the server. At shutdown they get `shutdownSeconds`, then return to the queue. */
export const Workers = Layer.scopedDiscard(
  Effect.gen(function* () {
    const { mode, workers, shutdownSeconds } = yield* Settings
    if (mode === "api" || workers === 0) return
    const runtime = yield* Effect.runtime<Services>()
    const guard = Effect.provide(persist(asRefusals(currentGuard)), runtime)

    const warnOnce = yield* Effect.once(Effect.logWarning(noSandbox))
    const onNoSandbox = () => Runtime.runSync(runtime, warnOnce)

    // A redactor that knew this process's variables would tell a test when it had guessed one.
    const options = { workers, redactor: new Secrets([]), onNoSandbox }
    // Each workspace has browsers of its own, which close when it has been quiet for a while.
    const performers = yield* RcMap.make({
      lookup: (_: { readonly workspaceId: string; readonly isGuarded: boolean }) =>
        Effect.flatMap(guard, (check) => (check ? guardedPerformer(check, options) : makePerformer(options))),
      idleTimeToLive: "30 seconds"
    })
    const perform: Perform = (lease, tools) =>
      guard.pipe(
        Effect.map((check) => Data.struct({ workspaceId: lease.workspaceId, isGuarded: check !== undefined })),
        Effect.flatMap((key) => RcMap.get(performers, key)),
        Effect.flatMap((performer) => performer(lease, tools)),
        Effect.catchAll((error) =>
          Effect.succeed(errorResult(lease, error instanceof VeraError ? error.code : "run_failed", error.message))
        )
      )

    const { stopping } = yield* Listener
    const onEnding = (ending: Ending) => Runtime.runSync(runtime, logEnding(ending))
    const loop = yield* runWorker({ perform, concurrency: workers, until: stopping, onEnding }).pipe(
      Effect.sandbox,
      Effect.tapError((cause) => Effect.logError("the worker failed, and starts again", cause)),
      Effect.retry(Schedule.spaced("1 second")),
      Effect.provide(SqlLeases(`A worker on ${hostname()} (process ${process.pid})`)),
      Effect.interruptible,
      Effect.forkScoped
    )
    yield* Effect.addFinalizer(() =>
      Effect.interruptible(Effect.timeoutOption(Fiber.await(loop), shutdownSeconds * 1000))
    )
  })
)
