import type { Report, TestResult } from "@vera/core"
import { triageRun } from "@vera/sdk"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { ToolError } from "../call/ToolError.ts"
import type { Failed } from "../reply/failureDetails.ts"
import { capped, type Reply, some } from "../reply/Reply.ts"
import { stepRunReply, stillRunning } from "../reply/stepRunReply.ts"
import { defaultWaitMs } from "../tools/fields.ts"
import type { Checkout } from "./Checkout.ts"
import { type Outcome, statusOf } from "./LocalRuns.ts"

export const outcomeOf = (report: Report): Outcome => {
  const { results, app, warnings, environment, exitReason: reason } = report
  return { status: statusOf(report), reason, results, app, warnings, environment }
}

/** A scenario has no footprint and no past, so only the failure itself can tell its cause. */
const triageAlone = ({ status, run }: TestResult, baseUrl: string | null) =>
  run && status === "failed"
    ? triageRun(
        { status, commit: null, branch: null, isDirty: true, baseUrl, work: null, result: { kind: "steps", ...run } },
        { defaultBranch: "the default branch", earlier: [], later: [], lastPass: undefined }
      )
    : undefined

export const failedHere = ({ app, scenario }: Outcome, result: TestResult): Failed => ({
  ...result,
  failedAt: scenario === undefined ? (result.failedAt ?? result.file) : undefined,
  triage: result.triage ?? triageAlone(result, app?.urls[0] ?? null),
  attempts: result.run?.attempts ?? [{ durationMs: result.durationMs, steps: [], artifacts: result.artifacts ?? [] }]
})

export const unpassedHere = (results: ReadonlyArray<TestResult>) =>
  (["failed", "error", "flaky", "cancelled"] as const).flatMap((status) => results.filter((it) => it.status === status))

export const followLocalRun = ({ runs }: Checkout, runId: string, timeoutMs = defaultWaitMs) =>
  Effect.gen(function* () {
    const run = yield* runs.wait(runId, timeoutMs)
    if (!run) return stillRunning(runId)
    if ("reply" in run) return run.reply
    const { status, reason, results, app, environment, role } = run
    const head: Reply = {
      runId,
      environment,
      role,
      app: some(app?.urls)?.slice(0, 3).join(" "),
      build: app?.build,
      warnings: some(
        capped(
          run.warnings.map((it) => oneLine(it)),
          2
        )
      )
    }
    const [only] = results
    if (run.scenario !== undefined && only) {
      if (only.run?.code) return yield* new ToolError({ code: only.run.code, message: only.message ?? reason, runId })
      const ended = { ...failedHere(run, only), values: only.run?.values }
      // A pass against a build that lacks the change is no pass.
      const doubted = status === "incomplete" && { status, message: reason }
      return stepRunReply({ ...head, durationMs: Math.round(only.durationMs) }, { ...ended, ...doubted })
    }
    const tests = unpassedHere(results).map(({ name, file, status, triage }) => ({
      name,
      file,
      status,
      triage: triage?.label
    }))
    const next = tests.length > 0 ? "Call get_failure_details with this runId and a test's name." : undefined
    return { ...head, status, untrusted: { reason: oneLine(reason, 600), tests: some(capped(tests, 10)) }, next }
  })
