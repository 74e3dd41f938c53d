import { apiPrefix, RunDetail, type RunResult, RunSummary, type RunTarget, Work } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { Listener } from "../http/Listener.ts"

const noun = "run"

export const runSummaries = table("runs", RunSummary.omit("url"), { noun })

export const runRows = table("runs", RunDetail.omit("url"), { noun })

/** What it takes to move a run on, which no caller is shown. */
export const RunState = Schema.Struct({
  ...RunSummary.pick("id", "projectId", "name", "status", "source", "runTarget", "suiteRunId").fields,
  workspaceId: Schema.String,
  isStage: Schema.Boolean,
  isHeld: Schema.Boolean
})
export type RunState = typeof RunState.Type
export const runStates = table("runs", RunState, { noun })

/** What a run was started with. */
export const runOrigins = table(
  "runs",
  Schema.Struct({
    ...RunSummary.omit("url").fields,
    work: Schema.NullOr(Work),
    environmentId: Schema.NullOr(Schema.String),
    hasOwnUrl: Schema.Boolean,
    promotedTo: Schema.NullOr(Schema.String)
  }),
  { noun }
)

export const queueOf = (run: {
  readonly workspaceId?: string | undefined
  readonly runTarget: RunTarget | null
}): string => (run.runTarget === "agent" ? `agents-${run.workspaceId}` : "workers")

/** Gives a row the address of its page. */
export const linker = (scope: InWorkspace, pages: "runs" | "suite-runs") =>
  Effect.map(Listener, ({ publicUrl }) => <Row extends { readonly id: string }>(row: Row) => ({
    ...row,
    url: `${publicUrl}/w/${scope.workspaceId}/${pages}/${row.id}`
  }))

export const withPaths = <Result extends RunResult>(
  result: Result,
  pathOf: (attempt: number, name: string) => string
): Result => ({
  ...result,
  attempts: result.attempts.map((it, attempt) => ({
    ...it,
    artifacts: it.artifacts.map((artifact) => ({ ...artifact, path: pathOf(attempt, artifact.name) }))
  }))
})

/** Gives a run's artifacts their addresses. */
export const artifactLinker = (scope: InWorkspace) =>
  Effect.map(
    Listener,
    ({ publicUrl }) =>
      (runId: string, result: RunResult) =>
        withPaths(result, (attempt, name) => {
          const path = `/runs/${runId}/artifacts/${attempt}/${encodeURIComponent(printable(name, 250))}`
          return `${publicUrl}${apiPrefix}${path}?workspace=${scope.workspaceId}`
        })
  )

export const readRun = Effect.fnUntraced(function* (scope: InWorkspace, runId: string) {
  const run = (yield* linker(scope, "runs"))(yield* runRows(scope).get(runId))
  return { ...run, result: run.result && (yield* artifactLinker(scope))(runId, run.result) } satisfies RunDetail
})
