import { Secrets } from "@vera/catalog/inside"
import { VeraError } from "@vera/core"
import { needsBrowser, type StepJob, type StepRun } from "@vera/core/steps"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { BrowserDriver } from "../driver/BrowserDriver.ts"
import { CallerPageDriver } from "../driver/CallerPageDriver.ts"
import { LaunchedDriver } from "../driver/LaunchedDriver.ts"
import { Inspector } from "../inspect/Inspector.ts"
import { type BrowseJob, type Browsing, browse } from "./browse.ts"
import { pageRequest } from "./runAttempt.ts"
import { type RunnerSetting, runTest } from "./runTest.ts"
import type { MakeStepRunner, StepRunnerOptions, StepRunOptions } from "./StepRunner.ts"

const maxWorkers = 256

const faultOf = ({ workers, proxy, page }: StepRunnerOptions) => {
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1 && workers <= maxWorkers))
    return `"workers" must be a whole number from 1 to ${maxWorkers}, not ${workers}.`
  if (proxy !== undefined && !/^https?:$/.test(URL.parse(proxy)?.protocol ?? ""))
    return `"proxy" must be an http:// or https:// URL.`
  if (proxy !== undefined && page)
    return `A page that already exists cannot be sent through a proxy. Give the runner "page" or "proxy", not both.`
  return undefined
}

/** `makeStepRunner`, for code that has loaded the interpreter anyway. */
export const openStepRunner: MakeStepRunner = (options) =>
  Effect.gen(function* () {
    const fault = faultOf(options)
    if (fault) return yield* new VeraError({ code: "usage", message: fault })
    const { page, proxy, artifactsDir, redactor = new Secrets([process.env]) } = options
    const driver = Context.get(
      yield* Layer.build(page ? CallerPageDriver(page) : LaunchedDriver(options)),
      BrowserDriver
    )
    const setting: RunnerSetting = { driver, proxy, artifactsDir, redactor, keepers: new WeakMap() }
    const turns = yield* Effect.makeSemaphore(driver.capacity)
    const scope = yield* Effect.scope

    const run = (job: StepJob, given: StepRunOptions) =>
      Effect.async<StepRun>((resume, signal) => {
        const running = runTest(job, { ...setting, ...given, signal })
        running.then(
          (result) => resume(Effect.succeed(result)),
          (defect) => resume(Effect.die(defect))
        )
        return Effect.promise(() => running.then(given.onCancel, () => {}))
      })

    const inTurn = <A, E>(work: Effect.Effect<A, E>) =>
      Effect.acquireUseRelease(
        Effect.forkIn(Effect.interruptible(turns.withPermits(1)(work)), scope),
        Fiber.join,
        Fiber.interrupt
      )
    const runInTurn = (job: StepJob, given: StepRunOptions) => inTurn(run(job, given))

    return {
      workers: driver.capacity,
      run: runInTurn,
      inspect: (job, narrowing, given) =>
        Effect.acquireUseRelease(
          Effect.sync(() => new Inspector(job, narrowing, given.goOn)),
          (it) => Effect.map(runInTurn(it.job, { ...given, observe: it.observe }), (ran) => it.conclude(ran)),
          (it) => Effect.sync(() => it.stop())
        ),
      browse: <A>(job: BrowseJob, vault: StepRunOptions["vault"], use: (browsing: Browsing) => Promise<A>) =>
        inTurn(
          Effect.async<A, VeraError>((resume, signal) => {
            const browsing = browse(job, { ...setting, vault, signal }, use).then(resume)
            return Effect.promise(() => browsing)
          })
        ),
      prepare: (job) => {
        if (job.test.skip === undefined && needsBrowser(job.test)) driver.prepare(pageRequest(job))
      }
    }
  })
