import { type Environment, runToPromise, VeraError } from "@vera/core"
import type { EvidenceMode, InspectionRun, Narrowing, Step, StepJob, StepRun, StepTest, Vault } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Page } from "playwright-core"
import type { StepRunOptions } from "./run/StepRunner.ts"

export interface RunnerOptions {
  /** Overrides that of `environment`. */
  readonly baseUrl?: string | undefined
  /** As in `.vera/config.json`. The runner does not run its `start`. */
  readonly environment?: Environment | undefined
  readonly variables?: StepJob["variables"]
  /** Values for `{{secret.NAME}}`. Other names in `environment.secrets` come from `vault`, or this process's variables. */
  readonly secrets?: Readonly<Record<string, string>> | undefined
  /** Holds the roles. */
  readonly vault?: Vault["Type"] | undefined
  /** Runs the tests in this page, one at a time. It is neither cleaned nor closed. */
  readonly page?: Page | undefined
  /** How many tests run at once. By default, chosen from the number of cores. */
  readonly workers?: number | undefined
  /** By default, `failures`. */
  readonly evidence?: EvidenceMode | undefined
  /** For tests that give no number of their own and are not tagged `mutating`. By default, 0. */
  readonly retries?: number | undefined
  /** By default, `.vera/cache/artifacts` under the working directory. */
  readonly artifactsDir?: string | undefined
  /** A URL. All traffic goes through it, that to loopback included. */
  readonly proxy?: string | undefined
  /** By default, true. */
  readonly headless?: boolean | undefined
}

export interface RunnerRunOptions extends Pick<StepRunOptions, "folder" | "onStep"> {
  /** Overrides the role of the test and of the environment. Null is nobody. */
  readonly role?: string | null | undefined
  readonly variables?: StepJob["variables"]
  /** Ends the test as `cancelled`, after its clean-up. */
  readonly signal?: AbortSignal | undefined
}

export interface Runner extends AsyncDisposable {
  /** A test that fails or cannot run resolves too. Steps or options that are not well formed reject with a `VeraError`. */
  readonly run: (test: StepTest | ReadonlyArray<Step>, options?: RunnerRunOptions) => Promise<StepRun>
  /** As `run`, and lists the elements of the page that the steps leave. */
  readonly inspect: (
    test: StepTest | ReadonlyArray<Step>,
    options?: RunnerRunOptions & Narrowing
  ) => Promise<InspectionRun>
  /** Cancels the tests that still run, and resolves when every browser is gone. */
  readonly close: () => Promise<void>
}

type Run = (test: unknown, options?: RunnerRunOptions, narrowing?: Narrowing) => Promise<InspectionRun>

/** Runs step tests from any program. It loads and starts nothing until the first test. */
export const createRunner = (options: RunnerOptions = {}): Runner => {
  const scope = Effect.runSync(Scope.make())
  let opened: Promise<Run> | undefined
  let closed: Promise<void> | undefined

  const close = () => {
    closed ??= Promise.allSettled([opened]).then(() => Effect.runPromise(Scope.close(scope, Exit.void)))
    return closed
  }
  const run: Run = async (...given) => {
    if (closed) throw new VeraError({ code: "usage", message: "The runner is closed. Create another." })
    opened ??= import("./run/openRunner.ts").then((it) => runToPromise(Scope.extend(it.openRunner(options), scope)))
    return (await opened)(...given)
  }
  return {
    run: (test, given) => run(test, given),
    inspect: (test, given = {}) => run(test, given, given),
    close,
    [Symbol.asyncDispose]: close
  }
}
