import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import type { StepResult } from "@vera/core/steps"
import { performScan } from "@vera/radar"
import { makeStepRunner, type StepRunnerOptions } from "@vera/runner"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Perform } from "./executeLease.ts"

export type PerformerOptions = Omit<StepRunnerOptions, "artifactsDir" | "page">

const repairing = Effect.promise(() => import("@vera/radar/repair"))

const remove = (path: string) => Effect.ignore(Effect.tryPromise(() => rm(path, { recursive: true, force: true })))

/**
 * Does each kind of work, in browsers that last until the scope closes. Give it one workspace's work only. A test gets
 * no folder, so it can read no file of this machine, and the environment's `start` is not run.
 */
export const makePerformer = (options: PerformerOptions = {}): Effect.Effect<Perform, VeraError, Scope.Scope> =>
  Effect.gen(function* () {
    const artifactsDir = yield* Effect.acquireRelease(
      Effect.promise(() => mkdtemp(join(tmpdir(), "vera-worker-"))),
      remove
    )
    const runner = yield* makeStepRunner({ ...options, artifactsDir })

    return Effect.fnUntraced(function* ({ name, work }, { vault, report }) {
      if (work.kind === "scan")
        return { kind: work.kind, ...(yield* performScan(runner, work.job, { vault, artifactsDir })), name }
      const attempts: Array<Array<StepResult>> = []
      const onStep = (step: StepResult, attempt: number) => {
        attempts[attempt] ??= []
        attempts[attempt].push(step)
        report({ steps: attempts[attempt] })
      }
      const run = yield* work.kind === "repair"
        ? Effect.flatMap(repairing, ({ repairTest }) => repairTest(work, { runner, vault }))
        : work.kind === "inspect"
          ? runner.inspect(work.job, work.narrowing, { vault, onStep })
          : runner.run(work.job, { vault, onStep, recordsTouches: true })
      const files = run.attempts.flatMap(({ artifacts }) => artifacts.map(({ path }) => path))
      yield* Effect.addFinalizer(() => Effect.forEach(files, remove))
      return { kind: work.kind, ...run }
    })
  })
