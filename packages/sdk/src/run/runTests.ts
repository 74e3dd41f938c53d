import { trimCache } from "@vera/catalog"
import {
  Executor,
  ExitCode,
  FootprintStore,
  gravest,
  type Report,
  type RunEvent,
  RunStore,
  type Suite,
  type TestCase,
  VeraError,
  type Verdict
} from "@vera/core"
import { focusVerdicts, prepareChecks, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { judgeResults, toResult } from "./judgeResults.ts"
import { RunLog } from "./RunLog.ts"
import { runWarnings } from "./runWarnings.ts"
import { takeTurn } from "./takeTurn.ts"
import { askVersion, verifyBuild } from "./verifyBuild.ts"

export interface RunOptions {
  /** For the whole run. Tests that have not finished by then count as cancelled. By default, 30 minutes. */
  readonly timeoutMs?: number | undefined
  /** Receives what Playwright prints, with secrets masked. */
  readonly onOutput?: ((text: string) => void) | undefined
  readonly onEvent?: ((event: RunEvent) => void) | undefined
}

export interface RunPlan {
  /** Ids, in the order to start them. Each must run. When absent, Playwright picks from its arguments. */
  readonly tests?: ReadonlyArray<string> | undefined
  /** The app's files whose changes the run is to test. */
  readonly changed: ReadonlyArray<string>
}

export type RunReport = Pick<Report, "results" | "app" | "recorded" | "warnings"> & Verdict

export const defaultTimeoutMs = 1_800_000

/** Runs tests here, suite after suite, and stores their footprints, even when it is interrupted. */
export const runTests = (
  workspace: Workspace,
  plan: RunPlan,
  options: RunOptions
): Effect.Effect<RunReport, VeraError, Executor | FootprintStore | RunStore> =>
  Effect.gen(function* () {
    const { root, snapshot, environment, suites } = workspace
    const { timeoutMs = defaultTimeoutMs, onOutput = () => {}, onEvent } = options
    const [executor, footprints, runs] = yield* Effect.all([Executor, FootprintStore, RunStore])
    yield* takeTurn(root, () => onOutput("Waiting for another run of Vera in this repository\n"))
    const startedAtMs = Date.now()
    const log = new RunLog(workspace, plan.tests === undefined)
    const files = new Set(snapshot.files.keys())
    let version: Fiber.Fiber<string | undefined> | undefined

    const runSuite = (suite: Suite) => {
      const own = new Map(suite.tests.map((test) => [test.id, test]))
      const tests = plan.tests?.flatMap((id): TestCase | [] => own.get(id) ?? [])
      const job = {
        root,
        files,
        suite,
        tests,
        args: workspace.playwrightArgs,
        environment,
        envFiles: [...snapshot.ignored],
        onOutput
      }
      return Stream.runForEach(tests?.length === 0 ? Stream.empty : executor.run(job), (event) =>
        Effect.gen(function* () {
          onEvent?.(event)
          // An app that Playwright starts answers only while tests run.
          if (event._tag === "Started" && environment.versionUrl)
            version ??= yield* Effect.forkDaemon(
              askVersion(environment, suite.projects.find((it) => it.baseUrl)?.baseUrl)
            )
          yield* Effect.uninterruptible(Effect.promise(() => log.add(event)))
        })
      ).pipe(
        // Once tests have run, their results matter more than the reason that others could not.
        Effect.catchIf(
          () => log.hasResults,
          (error) => Effect.succeed(log.problems.push(error.message))
        )
      )
    }

    const store = yield* Effect.cached(
      Effect.gen(function* () {
        const { urls, freshness, builtAtMs, unrecordedServers } = log
        const app = yield* verifyBuild(
          workspace,
          {
            urls,
            freshness,
            builtAtMs,
            unrecordedServers,
            hasUnmapped: log.unmapped.size > 0,
            version: version && (yield* Fiber.join(version))
          },
          plan.changed
        )
        const map = log.toMap(app.build === "stale")
        // Only a full run of every config can tell that a test is gone.
        const isWhole = plan.tests === undefined && workspace.hasEverySuite
        if (map.rows.length > 0)
          yield* footprints.merge(workspace.layer, map, isWhole ? new Set(log.tests.keys()) : undefined)
        trimCache(root, "outlines", { files: 20_000, bytes: 200 * 2 ** 20 })
        return { app, recorded: new Set(map.rows.flatMap((row) => (row.channels.length > 0 ? row.test : []))).size }
      })
    )

    const preparing = yield* Effect.fork(prepareChecks(workspace))
    const finished = yield* Effect.forEach(suites, runSuite).pipe(
      Effect.timeoutOption(timeoutMs),
      Effect.onInterrupt(() => Effect.ignore(store))
    )
    yield* Fiber.join(preparing)
    if (log.foundNoApp)
      return yield* new VeraError({
        code: "app_did_not_start",
        message:
          'Nothing answers where the tests look for the app. Start it, or give Playwright a webServer or the environment a "start".'
      })
    const timedOut = Option.isNone(finished)
      ? [`The run did not finish within ${timeoutMs / 1000} s. Raise --timeout.`]
      : []
    const variants = log.variants(timedOut[0] ?? "The run ended before it.")
    const results = [...new Set([...(plan.tests ?? []), ...variants.keys()])].flatMap((id) => {
      const test = log.tests.get(id)?.test
      if (!test)
        log.problems.push(
          `Playwright ran a test that it had not listed, so its tests differ from one start to the next: ${id}`
        )
      return test
        ? toResult(
            test,
            variants.get(id) ?? [],
            timedOut[0] ?? "Playwright left it out: check its arguments, and for a stray .only."
          )
        : []
    })
    const [{ app, recorded }, warnings] = yield* Effect.all(
      [Effect.uninterruptible(store), runWarnings(workspace, log, results)],
      { concurrency: 2 }
    )
    yield* runs.add({ version: 1, startedAtMs, commit: snapshot.tree.commit, results })
    const stale = app.build === "stale" ? [{ exitCode: ExitCode.incomplete, exitReason: app.detail }] : []
    const verdict = judgeResults(results, [
      ...focusVerdicts(workspace).map((it) => it.exitReason),
      ...timedOut,
      ...log.problems
    ])
    return { results, app, recorded, warnings, ...gravest(verdict, ...stale) }
  }).pipe(Effect.scoped)
