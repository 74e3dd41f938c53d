import { secretsOf } from "@vera/catalog"
import { type Job, type PlannedTest, type Recording, type RunEvent, type SuiteSteps, VeraError } from "@vera/core"
import { roleOf } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import * as Mailbox from "effect/Mailbox"
import * as Stream from "effect/Stream"
import { listen } from "../channel/listen.ts"
import { preloadEnv } from "../job/preloadEnv.ts"
import { startApp } from "../job/startApp.ts"
import { openServerLogs } from "../server/ServerLogs.ts"
import { openStepRunner } from "./openStepRunner.ts"
import { SuiteRecorder } from "./SuiteRecorder.ts"

/** A recording is large, so only a few wait for their reader at a time. */
const waitingEvents = 64

const runTests = (job: Job, steps: SuiteSteps, emit: (event: RunEvent) => Effect.Effect<unknown>) =>
  Effect.gen(function* () {
    const { vault, artifactsDir, workers, mustLogIn = false } = steps
    const variant = { suite: job.suite.config, project: "" }
    const tests = (job.tests ?? job.suite.tests).flatMap(({ id }) => {
      const found = steps.jobs.get(id)
      return found ? { test: { id, variant }, ...found } : []
    })
    const due = tests.flatMap((it) => (it.job.test.skip === undefined ? it.job : []))
    const redactor = secretsOf(job)
    const listener = yield* listen
    const recorder = new SuiteRecorder(job, redactor, yield* openServerLogs(listener), mustLogIn)
    const runner = yield* openStepRunner({ workers, artifactsDir, redactor, scripts: recorder.scripts })
    for (const next of due.slice(0, runner.workers)) runner.prepare(next)
    const hasServer = due.length > 0 && (yield* startApp(job, preloadEnv(job, listener, "server"), redactor))
    if (!hasServer) recorder.conclude()
    yield* emit({ _tag: "Planned", tests: tests.map((it) => it.test) })

    const later: Array<Effect.Effect<unknown>> = []
    const recordings = yield* Mailbox.make<Effect.Effect<unknown>>(waitingEvents)
    const runOne = ({ test, job: stepJob, folder }: (typeof tests)[number]) =>
      Effect.gen(function* () {
        const trail = recorder.trail()
        if (stepJob.test.skip === undefined) yield* emit({ _tag: "Started", ...test })
        const { touches, ...run } = yield* runner.run(stepJob, { vault, folder, trail, recordsTouches: true })
        const { status, durationMs, message, code } = run
        if (code === "browser_missing") yield* new VeraError({ code, message: `${message}` })
        yield* emit({
          _tag: "Finished",
          ...test,
          outcome: { status, durationMs, ...(message && { message }) },
          run,
          ...(touches && { touches })
        })
        const { urls, read } = recorder.finish(trail, roleOf(stepJob))
        for (const url of urls) yield* emit({ _tag: "Reached", url })
        if (status !== "passed" && status !== "failed" && status !== "flaky") return
        const record = recorded(test, read, emit)
        if (hasServer) later.push(record)
        else yield* recordings.offer(record)
      })
    const running = Effect.gen(function* () {
      yield* Effect.forEach(tests, runOne, { concurrency: runner.workers, discard: true })
      // Until every test has run, a server's work may yet be claimed by one of them.
      if (hasServer) recorder.conclude()
      yield* Effect.zipRight(recordings.offerAll(later.splice(0)), recordings.end)
    })
    const recording = Stream.runForEach(Mailbox.toStream(recordings), (record) => record)
    yield* Effect.all([running, recording], { concurrency: 2 })
  })

const recorded = (
  test: PlannedTest,
  read: () => Promise<Recording>,
  emit: (event: RunEvent) => Effect.Effect<unknown>
) => Effect.flatMap(Effect.promise(read), (recording) => emit({ _tag: "Recorded", ...test, recording }))

/** Starts a job of step tests in the current scope, and gives the mailbox that its events arrive in. */
export const runSuite = (job: Job) =>
  Effect.gen(function* () {
    if (!job.steps) return yield* Effect.dieMessage("StepExecutor was given a job without steps.")
    const events = yield* Mailbox.make<RunEvent, VeraError>(waitingEvents)
    yield* runTests(job, job.steps, (event) => events.offer(event)).pipe(
      Effect.scoped,
      Mailbox.into(events),
      Effect.forkScoped
    )
    return events
  })
