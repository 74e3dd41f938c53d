import type { RunDetail, SuiteRun } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { type Failure, ToolError } from "../call/ToolError.ts"
import type { Failed } from "../reply/failureDetails.ts"
import { inspectionReply } from "../reply/inspectionReply.ts"
import { type Reply, some } from "../reply/Reply.ts"
import { stepRunReply, stillRunning } from "../reply/stepRunReply.ts"
import { defaultWaitMs } from "../tools/fields.ts"
import type { Team } from "./Team.ts"

export const failedOf = (
  team: Team,
  { id: runId, name, status, url, result }: RunDetail
): Effect.Effect<Failed, Failure> =>
  Effect.map(team.api.runs.triage({ runId }), ({ triage }) => ({
    ...result,
    name,
    status,
    url,
    triage: triage ?? undefined,
    attempts: result?.attempts ?? []
  }))

const runReply = (team: Team, run: RunDetail): Effect.Effect<Reply, Failure> =>
  Effect.gen(function* () {
    const { id: runId, url, result, environment } = run
    if (run.finishedAt === null) {
      const waitsFor = run.runTarget === "agent" ? 'an agent: "vera-agent start" is one' : "a free worker"
      const stepsDone = run.progress?.steps.length
      return stillRunning(runId, { url, ...(run.status === "queued" ? { waitsFor } : { stepsDone }) })
    }
    if (result && "code" in result && result.code)
      return yield* new ToolError({ code: result.code, message: result.message ?? "", runId })
    if (result?.kind === "inspect") return inspectionReply(result)
    const head = { runId, environment, role: run.role ?? undefined, durationMs: Math.round(run.durationMs ?? 0) }
    return stepRunReply(head, {
      ...(yield* failedOf(team, run)),
      values: result && "values" in result ? result.values : {}
    })
  })

/** The runs of a suite run that kept it from passing, the failures first. */
export const unpassedOf = (team: Team, { id: suiteRunId, counts }: SuiteRun) =>
  Effect.forEach(
    (["failed", "error", "flaky"] as const).filter((it) => counts[it] + (it === "failed" ? counts.quarantined : 0) > 0),
    (status) => Effect.map(team.api.suiteRuns.runs({ suiteRunId, status, limit: 10 }), ({ items }) => items)
  ).pipe(Effect.map((lists) => lists.flat().slice(0, 10)))

const suiteRunReply = (team: Team, run: SuiteRun) =>
  Effect.gen(function* () {
    const { id: runId, status, reason, url } = run
    const counts = Object.fromEntries(Object.entries(run.counts).filter(([, count]) => count > 0))
    if (status === "running") return stillRunning(runId, { counts, url })
    const runs = some((yield* unpassedOf(team, run)).map(({ id, name, status }) => ({ runId: id, name, status })))
    const next = runs && "Call get_failure_details with each runId."
    return { runId, status, counts, url, runs, untrusted: status === "passed" ? undefined : { reason }, next }
  })

export const followRun = (team: Team, runId: string, timeoutMs = defaultWaitMs) =>
  Effect.flatMap(team.api.runs.wait({ runId, timeoutMs }), (run) => runReply(team, run))

export const followSuiteRun = (team: Team, suiteRunId: string, timeoutMs = defaultWaitMs) =>
  Effect.flatMap(team.api.suiteRuns.wait({ suiteRunId, timeoutMs }), (run) => suiteRunReply(team, run))

/** A model knows one kind of run id, which may be that of other long work. This gives the first that finds it. */
export const firstFound = <A>(first: Effect.Effect<A, Failure>, ...others: Array<Effect.Effect<A, Failure>>) => {
  const isMissing = ({ code }: Failure) => code === "not_found"
  return others.reduce(
    (earlier, other) =>
      Effect.catchIf(earlier, isMissing, (error) => Effect.catchIf(other, isMissing, () => Effect.fail(error))),
    first
  )
}
