import { trimCache } from "@vera/catalog"
import {
  Executor,
  FootprintStore,
  type Report,
  type RunEvent,
  RunStore,
  type Suite,
  type TestResult,
  type VeraError,
  type Verdict,
  type Verification
} from "@vera/core"
import { symptomKeys } from "@vera/core/repair"
import { focusVerdicts, headOf, prepareChecks, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { fileRepairStore } from "../repair/FileRepairStore.ts"
import { failedAt } from "../steps/failedAt.ts"
import type { PreparedSteps, StepOptions } from "../steps/prepareSteps.ts"
import { checkPreview } from "./checkPreview.ts"
import { evidenceFolder } from "./evidenceFolder.ts"
import { judgeResults, markUnserved, noAppError, toResult } from "./judgeResults.ts"
import { prepareSuites, testsOf } from "./prepareSuites.ts"
import { readQuarantine } from "./quarantine.ts"
import { RunLog } from "./RunLog.ts"
import { runWarnings } from "./runWarnings.ts"
import { takeTurn } from "./takeTurn.ts"
import { askVersion, verifyBuild } from "./verifyBuild.ts"

export interface RunOptions extends StepOptions {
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
  /** What chose the tests, if a selection did. */
  readonly selection?: Report | undefined
  /** For `verify`, whose one test is read already, and may be one that gets no footprint. */
  readonly verifying?: {
    readonly prepared: PreparedSteps
    readonly verification: Verification
    readonly isRecorded: boolean
  }
}

export type RunReport = Pick<Report, "results" | "app" | "recorded" | "warnings" | "head" | "startedAtMs" | "doubt"> &
  Verdict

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
    yield* checkPreview(root, environment)
    yield* takeTurn(root, onOutput)
    const startedAtMs = Date.now()
    const { isRecorded = true, verification } = plan.verifying ?? {}
    const log = new RunLog(workspace, plan.tests === undefined)
    const repairs = fileRepairStore(root)
    const files = new Set(snapshot.files.keys())
    let version: Fiber.Fiber<string | undefined> | undefined

    const stepSuites = yield* prepareSuites(workspace, plan, options)
    const details = new Map<string, Pick<TestResult, "run" | "failedAt" | "artifacts">>()
    const sharesArtifacts = options.evidence !== "never" && stepSuites.size < suites.length
    const artifactsDir = sharesArtifacts
      ? yield* Effect.orElseSucceed(evidenceFolder(root), () => undefined)
      : undefined

    const runSuite = (suite: Suite) => {
      const prepared = stepSuites.get(suite)
      const planned = testsOf(suite, plan)
      const tests = prepared ? (planned ?? suite.tests).filter(({ id }) => prepared.loaded.has(id)) : planned
      const job = {
        root,
        files,
        suite,
        tests,
        // A footprint that lacked its role's login would let a change to the login go untested.
        steps: prepared && { ...prepared.steps, mustLogIn: isRecorded },
        args: prepared ? [] : workspace.playwrightArgs,
        environment: prepared?.environment ?? environment,
        envFiles: [...snapshot.ignored],
        artifactsDir,
        onOutput
      }
      const refusals = Array.from(
        prepared?.refused ?? [],
        ([id, { message }]): RunEvent => ({
          _tag: "Finished",
          id,
          variant: { suite: suite.config, project: "" },
          outcome: { status: "error", durationMs: 0, message }
        })
      )
      const events = Stream.concat(
        Stream.fromIterable(refusals),
        tests?.length === 0 ? Stream.empty : executor.run(job)
      )
      return Stream.runForEach(events, (event) =>
        Effect.gen(function* () {
          onEvent?.(event)
          if (event._tag === "Finished" && event.touches && isRecorded)
            yield* repairs.saveTouches(event.id, event.touches)
          if (event._tag === "Recorded" && event.recording.elements && isRecorded && log.hasPassed(event)) {
            const { elements: uses, symptoms } = event.recording
            yield* repairs.saveSpecPass(event, { version: 1, uses, usualSymptoms: symptomKeys(symptoms) })
          }
          if (event._tag === "Finished" && event.run)
            details.set(event.id, { run: event.run, failedAt: failedAt(event.run, prepared?.loaded.get(event.id)) })
          if (event._tag === "Finished" && event.artifacts)
            details.set(event.id, { artifacts: [...(details.get(event.id)?.artifacts ?? []), ...event.artifacts] })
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
        const existing = new Set([...log.tests.keys(), ...workspace.copies.map((test) => test.id)])
        if (map.rows.length > 0 && isRecorded)
          yield* Effect.catchIf(
            footprints.merge(workspace.layer, map, isWhole ? existing : undefined),
            // A full disk must not hide which tests failed.
            ({ code }) => code === "store_unavailable",
            ({ message }) => Effect.sync(() => log.problems.push(message))
          )
        trimCache(root, "touches", { files: 20_000, bytes: 200 * 2 ** 20 })
        trimCache(root, "outlines", { files: 20_000, bytes: 200 * 2 ** 20 })
        return {
          app,
          recorded: new Set(map.rows.flatMap((row) => (row.channels.includes("browser") ? row.test : []))).size
        }
      })
    )

    const preparing = yield* Effect.fork(isRecorded ? prepareChecks(workspace) : Effect.void)
    const finished = yield* Effect.forEach(suites, runSuite).pipe(
      Effect.timeoutOption(timeoutMs),
      Effect.onInterrupt(() => Effect.ignore(store))
    )
    yield* Fiber.join(preparing)
    if (log.foundNoApp) return yield* noAppError(environment.baseUrl)
    const timedOut = Option.isNone(finished)
      ? [`The run did not finish within ${timeoutMs / 1000} s. Raise --timeout.`]
      : []
    const variants = log.variants(timedOut[0] ?? "The run ended before it.")
    const listed = Array.from(log.tests.values(), (it) => it.test)
    // `verify` is asked whether one test passes, and answers that.
    const quarantine = readQuarantine(verification ? [] : workspace.settings.quarantine, listed, startedAtMs)
    const ended = [...new Set([...(plan.tests ?? []), ...variants.keys()])].flatMap((id) => {
      const test = log.tests.get(id)?.test
      if (!test)
        log.problems.push(
          `Playwright ran a test that it had not listed, so its tests differ from one start to the next: ${id}`
        )
      const whyNotRun = timedOut[0] ?? "Playwright left it out: check its arguments, and for a stray .only."
      return test
        ? {
            ...toResult(test, variants.get(id) ?? [], whyNotRun),
            ...details.get(id),
            symptoms: log.symptoms.get(id),
            quarantine: quarantine.entries.get(id)
          }
        : []
    })
    const results = markUnserved(ended, environment)
    const [{ app, recorded }, warnings] = yield* Effect.all(
      [Effect.uninterruptible(store), isRecorded ? runWarnings(workspace, log, results) : Effect.succeed([])],
      { concurrency: 2 }
    )
    // The steps of a thousand passes would crowd the failures out of the history.
    const kept = results.map((it) => (it.status === "passed" && !verification ? { ...it, run: undefined } : it))
    const head = headOf(snapshot)
    const stale = app.build === "stale" ? [app.detail] : []
    const focused = focusVerdicts(workspace).map((it) => it.exitReason)
    const [doubt] = [...stale, ...log.problems]
    yield* runs.add({
      version: 1,
      startedAtMs,
      ...head,
      environment: workspace.environmentName,
      doubt,
      app,
      results: kept,
      verification
    })
    const verdict = judgeResults(results, [...focused, ...timedOut, ...log.problems, ...stale])
    return {
      head,
      startedAtMs,
      doubt,
      results,
      app,
      recorded,
      warnings: [...warnings, ...quarantine.warnings],
      ...verdict
    }
  }).pipe(Effect.scoped)
