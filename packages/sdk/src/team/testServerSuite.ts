import { randomUUID } from "node:crypto"
import { ExitCode, gravest, type Report, suggestNames, VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import * as Effect from "effect/Effect"
import { allPages } from "../api/client.ts"
import { noSelection } from "../report/noSelection.ts"
import { judgeResults } from "../run/judgeResults.ts"
import { defaultTimeoutMs } from "../run/runTests.ts"
import type { VeraOptions } from "../Vera.ts"
import { ask, insist } from "./ask.ts"
import { buildAt } from "./buildOf.ts"
import { followSuiteRun } from "./followSuiteRun.ts"
import { settingsOf } from "./settingsOf.ts"
import { Team } from "./Team.ts"

export interface SuiteOptions {
  /** The name or id of a suite on the server. */
  readonly suite: string
  /** In place of the environment's. Secrets and roles go only to the environment's own origins. */
  readonly baseUrl?: string | undefined
  readonly retries?: number | undefined
  /** Tests that have not finished by then are cancelled. By default, 30 minutes. */
  readonly timeoutMs?: number | undefined
}

/** Queues a suite that the server owns, and waits for its verdict. `options.env` is an environment of the server. */
export const testServerSuite = (options: VeraOptions, given: SuiteOptions): Effect.Effect<Report, VeraError> =>
  Effect.gen(function* () {
    const { suite: wanted, baseUrl, retries, timeoutMs = defaultTimeoutMs } = given
    const team = new Team((yield* settingsOf(options.cwd)).config, options)
    yield* team.count
    const link = yield* team.link
    const { client, projectId } = link
    const all = yield* ask(allPages((paging) => client.suites.list({ projectId, ...paging })))
    const suite = all.find(({ id, name }) => id === wanted || name === wanted)
    if (!suite) {
      const advice = suggestNames(
        wanted,
        all.map(({ name }) => name),
        "It has none yet."
      )
      return yield* new VeraError({ code: "usage", message: `The project has no suite "${wanted}". ${advice}` })
    }
    const [startedAtMs, build] = [Date.now(), yield* buildAt(options.cwd)]
    const request = { suiteId: suite.id, environment: options.env, baseUrl, retries, ...build }
    const queued = yield* insist(client.suites.run({ ...request, idempotencyKey: randomUUID() }), 5000)
    options.onProgress?.(`Queued ${count(queued.counts.total, "test")}: ${queued.url}`)
    const { suiteRun, results, urls, problems } = yield* followSuiteRun(link, queued, timeoutMs)
    const own = judgeResults(results, problems)
    const whole = {
      exitCode: suiteRun.status === "incomplete" ? ExitCode.incomplete : ExitCode.clean,
      exitReason: suiteRun.reason
    }
    const { flaky } = suiteRun.counts
    return {
      ...noSelection,
      environment: suiteRun.environment,
      totalTests: results.length,
      results,
      startedAtMs,
      app: { urls, build: "unverified", detail: "the server ran its own tests" },
      warnings: flaky > 0 ? [`${count(flaky, "test")} passed only on a retry.`] : [],
      ...(results.length === 0 ? gravest(whole, own) : gravest(own, whole))
    } satisfies Report
  }).pipe(Effect.scoped)
