import type { TestResult, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type { ApiClient } from "../api/client.ts"
import { allPages } from "../api/client.ts"
import type { RunSummary } from "../api/runs/Run.ts"
import type { SuiteRun } from "../api/runs/SuiteRun.ts"
import { ask, insist } from "./ask.ts"
import type { Link } from "./Team.ts"

/** Gives a suite run once it has ended. An agent's token will do. */
export const awaitSuiteRun = (client: ApiClient, { id }: SuiteRun): Effect.Effect<SuiteRun, VeraError> =>
  Effect.repeat(insist(client.suiteRuns.wait({ suiteRunId: id })), { until: ({ status }) => status !== "running" })

export const cancelSuiteRun = (client: ApiClient, { id }: SuiteRun): Effect.Effect<void> =>
  Effect.ignore(ask(client.suiteRuns.cancel({ suiteRunId: id }), 5000))

export interface Followed {
  readonly suiteRun: SuiteRun
  readonly results: ReadonlyArray<TestResult>
  /** The origins that the tests ran against. */
  readonly urls: ReadonlyArray<string>
  /** Why the run was cut short, if it was. */
  readonly problems: ReadonlyArray<string>
}

const readResults = ({ client, projectId }: Link, runs: ReadonlyArray<RunSummary>, whyNotRun: string | undefined) =>
  Effect.gen(function* () {
    const entries = runs.some((it) => it.isQuarantined)
      ? yield* insist(allPages((paging) => client.quarantine.list({ projectId, ...paging })))
      : []
    const read = Effect.fnUntraced(function* (summary: RunSummary) {
      const { id: runId, testKey, name, file, url } = summary
      const status = summary.status === "queued" || summary.status === "running" ? "cancelled" : summary.status
      const isTelling = status === "failed" || status === "flaky" || status === "error"
      const result = isTelling ? (yield* insist(client.runs.get({ runId }))).result : null
      const message = (status === "cancelled" && whyNotRun) || (result?.message ?? summary.message ?? undefined)
      const outcome = { status, durationMs: summary.durationMs ?? 0, ...(message && { message }) }
      const entry = entries.find((it) => it.testKey === testKey)
      return {
        id: testKey ?? runId,
        name,
        file: file ?? "",
        ...outcome,
        variants: [{ suite: "", project: "", ...outcome }],
        ...(result?.kind === "steps" && { run: result }),
        ...(entry && { quarantine: { reason: entry.reason, expires: entry.expiresAt.slice(0, 10) } }),
        url
      } satisfies TestResult
    })
    return yield* Effect.forEach(runs, read, { concurrency: 6 })
  })

/** Waits for a suite run and reads its results. A timeout or an interruption cancels what has not run. */
export const followSuiteRun = (link: Link, queued: SuiteRun, timeoutMs: number): Effect.Effect<Followed, VeraError> =>
  Effect.gen(function* () {
    const { client } = link
    const cancel = cancelSuiteRun(client, queued)
    const ended = yield* awaitSuiteRun(client, queued).pipe(
      Effect.timeoutOption(timeoutMs),
      Effect.onError(() => cancel)
    )
    const problems =
      ended._tag === "Some"
        ? []
        : [
            `The server did not finish within ${timeoutMs / 1000} s. Raise --timeout, or check that a worker or agent is running.`
          ]
    if (ended._tag === "None") yield* cancel
    const suiteRunId = queued.id
    const suiteRun = ended._tag === "Some" ? ended.value : yield* ask(client.suiteRuns.get({ suiteRunId }))
    const runs = yield* insist(allPages((paging) => client.suiteRuns.runs({ suiteRunId, ...paging })))
    const urls = [...new Set(runs.flatMap(({ baseUrl }) => URL.parse(baseUrl ?? "")?.origin ?? []))]
    return { suiteRun, results: yield* readResults(link, runs, problems[0]), urls, problems }
  })
