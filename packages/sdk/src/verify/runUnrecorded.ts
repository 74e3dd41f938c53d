import { Executor, type Job, RunStore, type TestCase, type VeraError, type Verification } from "@vera/core"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { foundNoApp, judgeResults, noAppError, toResult } from "../run/judgeResults.ts"
import type { RunReport } from "../run/runTests.ts"
import { takeTurn } from "../run/takeTurn.ts"
import { failedAt } from "../steps/failedAt.ts"
import type { PreparedSteps } from "../steps/prepareSteps.ts"

/** Runs one step test where there is no git, so no footprint and no source to hold the app against. */
export const runUnrecorded = (
  job: Pick<Job, "root" | "suite" | "environment" | "onOutput">,
  test: TestCase,
  { steps, loaded }: PreparedSteps,
  verification: Verification
): Effect.Effect<RunReport, VeraError, Executor | RunStore> =>
  Effect.gen(function* () {
    const [executor, runs] = yield* Effect.all([Executor, RunStore])
    yield* takeTurn(job.root, job.onOutput)
    const startedAtMs = Date.now()
    const running = executor.run({ ...job, steps, files: new Set(), tests: [test], args: [] })
    const events = Chunk.toArray(yield* Stream.runCollect(running))
    const finished = events.flatMap((it) => (it._tag === "Finished" ? it : []))
    const urls = [...new Set(events.flatMap((it) => (it._tag === "Reached" ? it.url : [])))]
    const variants = finished.map(({ variant, outcome }) => ({ ...variant, ...outcome }))
    if (foundNoApp(urls.length, variants)) return yield* noAppError(job.environment.baseUrl)
    const run = finished[0]?.run
    const detail = run && { run, failedAt: failedAt(run, loaded.get(test.id)) }
    const results = [{ ...toResult(test, variants, "The run ended before it."), ...detail }]
    yield* runs.add({ version: 1, startedAtMs, results, verification })
    const problems = events.flatMap((it) => (it._tag === "Problem" ? it.message : []))
    const app = { urls, build: "unverified", detail: "there is no git repository to compare it with" } as const
    return { results, app, warnings: [], ...judgeResults(results, problems) }
  }).pipe(Effect.scoped)
