import type { WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { atomically, Sql } from "../database/Database.ts"
import { learnFromRun } from "../repair/learnFromRun.ts"
import { advanceStages } from "../run/advanceStages.ts"
import { runStates } from "../run/runRows.ts"
import { exchange } from "./exchange.ts"
import { type Executor, heldBy, leaseLost } from "./heldBy.ts"
import { takeWaitingLease, visitQueue } from "./takeLease.ts"

const orNothing = <A, E, R>(visit: Effect.Effect<A, E, R>) =>
  Effect.catchAllCause(visit, (cause) => Effect.as(Effect.logWarning("a visit to the queue failed", cause), undefined))

/** A stage ends together with what follows from it. */
const finishAlone = (executor: Executor, held: Held, result: WorkResult) =>
  atomically(function* () {
    const sql = yield* Sql
    const [outcome] = yield* exchange([{ executor, brings: { held, result }, takes: false }], "with stages")
    if (outcome?.endedIn)
      return yield* advanceStages(yield* runStates({ workspaceId: outcome.endedIn }).get(held.runId))
    // The answer to an earlier call may have been lost.
    const earlier = yield* sql`select 1 from runs where ${heldBy(sql, executor, held)} and result is not null`
    if (earlier.length === 0) return yield* leaseLost()
  })

/** With `takes`, it gives the next run that is waiting. No fault in that puts the result in doubt. */
export const finishLease = Effect.fnUntraced(function* (
  executor: Executor,
  held: Held,
  whole: WorkResult,
  takes = false
) {
  yield* learnFromRun(heldBy(yield* Sql, executor, held), whole)
  // Touched elements are kept for a test's last pass alone, and no reader of a run wants them.
  const result = "touches" in whole ? { ...whole, touches: undefined } : whole
  // One result that cannot be written fails its batch, so each is then tried alone.
  const together = yield* orNothing(visitQueue({ executor, brings: { held, result }, takes }))
  if (together?.endedIn && (together.lease || !together.hadTicket)) return together.lease
  if (!together?.endedIn) yield* finishAlone(executor, held, result)
  return takes ? yield* orNothing(takeWaitingLease(executor)) : undefined
})
