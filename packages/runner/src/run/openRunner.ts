import { resolve } from "node:path"
import { decodeSteps } from "@vera/catalog/steps"
import { VeraError } from "@vera/core"
import { type InspectionRun, type Narrowing, StepJob, type StepRun } from "@vera/core/steps"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import { ArrayFormatter } from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type { RunnerOptions, RunnerRunOptions } from "../createRunner.ts"
import { callerSetting } from "./callerSetting.ts"
import { openStepRunner } from "./openStepRunner.ts"

const decodeSettings = Schema.decodeUnknownEither(StepJob.omit("test"), { onExcessProperty: "error" })

/** The `run` and, with a `narrowing`, the `inspect` of `createRunner`. */
export const openRunner = (options: RunnerOptions) =>
  Effect.gen(function* () {
    const { page, workers, proxy, headless, evidence = "failures" } = options
    const artifactsDir = resolve(options.artifactsDir ?? ".vera/cache/artifacts")
    const runner = yield* openStepRunner({ page, workers, proxy, headless, artifactsDir })
    const { vault, environment } = callerSetting(options)

    const run = async (steps: unknown, given: RunnerRunOptions = {}, narrowing?: Narrowing): Promise<InspectionRun> => {
      const { role, variables, signal, folder, onStep } = given
      const test = Either.getOrThrowWith(decodeSteps(steps), (error) => error)
      const { retries } = options
      const settings = Either.getOrThrowWith(
        decodeSettings({ environment, role, variables: { ...options.variables, ...variables }, evidence, retries }),
        (error) => {
          // A value may be secret, so only its place is named.
          const place = ArrayFormatter.formatErrorSync(error)[0]?.path.join(".")
          return new VeraError({ code: "usage", message: `The runner's option "${place}" is unknown or not valid.` })
        }
      )
      let cancelled: StepRun = {
        ...{ name: test.name, status: "cancelled", durationMs: 0, attempts: [], values: {} },
        message: "The run was cancelled before it began."
      }
      if (signal?.aborted) return cancelled
      const onCancel = (partial: StepRun) => {
        cancelled = partial
      }
      const [job, own] = [
        { ...settings, test },
        { vault, folder: folder && resolve(folder), onStep, onCancel }
      ]
      const running = narrowing ? runner.inspect(job, narrowing, own) : runner.run(job, own)
      const exit = await Effect.runPromiseExit(running, { signal })
      if (Exit.isSuccess(exit)) return exit.value
      if (Cause.isInterruptedOnly(exit.cause)) return cancelled
      throw Cause.squash(exit.cause)
    }
    return run
  })
