import { mostTestsAtOnce, type RunOptions, refuse, type SuiteRunKind } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { recordColumns } from "../run/insertRuns.ts"
import { onlyOnce } from "../run/onlyOnce.ts"
import { type Planned, queueRuns } from "../run/queueRuns.ts"
import { isStaged } from "./judgeSuite.ts"
import { readSuiteRun, suiteRunRows } from "./suiteRunRows.ts"

/** What a suite run is to do. */
export interface SuitePlan {
  readonly kind: SuiteRunKind
  readonly name: string
  readonly projectId: string
  readonly subjectId?: string
  readonly environment: string
  readonly runs: ReadonlyArray<Planned>
  /** Why some of what was asked for is not among `runs`. The suite run is then never green. */
  readonly problem?: string | undefined
}

/** Makes a suite run with its runs. `origin` is its id, and the firing of a schedule that it answers, if any. */
export const queueSuiteRun = Effect.fnUntraced(function* (
  principal: Principal,
  { runs, name, ...plan }: SuitePlan,
  options: RunOptions,
  origin: { readonly id: string; readonly scheduleId?: string; readonly dueAt?: string }
) {
  if (runs.length > mostTestsAtOnce)
    return yield* refuse("invalid_request", `A suite run has at most ${mostTestsAtOnce} tests, not ${runs.length}.`)
  yield* suiteRunRows(principal).insert({
    ...plan,
    ...origin,
    ...recordColumns(principal, name, options),
    total: runs.length,
    finishedAt: runs.length === 0 ? new Date() : null
  })
  if (runs.length > 0)
    yield* queueRuns(principal, runs, options, { suiteRunId: origin.id, isStaged: isStaged(plan.kind) })
})

/** Plans and queues a suite run, once for each idempotency key. */
export const startSuiteRun = <E, R>(principal: Principal, request: RunOptions, plan: Effect.Effect<SuitePlan, E, R>) =>
  onlyOnce(principal, "suiteRuns.start", request, (id) =>
    Effect.flatMap(plan, (it) => queueSuiteRun(principal, it, request, { id }))
  ).pipe(Effect.flatMap((id) => readSuiteRun(principal, id)))
