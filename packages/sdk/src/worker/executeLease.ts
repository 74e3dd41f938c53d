import type { Vault } from "@vera/core/steps"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ApiError } from "../api/ApiError.ts"
import { longestUploadMs } from "../api/groups/runs.ts"
import { errorResult, type Lease, type Progress, type WorkResult } from "../api/runs/Work.ts"
import { keepLease } from "./keepLease.ts"
import type { Leases } from "./Leases.ts"
import type { VaultFor } from "./leasedVaults.ts"
import { persist, within } from "./persist.ts"

export interface Tools {
  readonly vault: Vault["Type"]
  readonly report: (progress: Progress) => void
}

/** Does a lease's work. Its artifacts must last until the scope closes. Interrupting it stops the work. */
export type Perform = (lease: Lease, tools: Tools) => Effect.Effect<WorkResult, never, Scope.Scope>

/** How a lease ended for its executor. Only a `finished` one has a result that the server took. */
export type Ending =
  | { readonly lease: Lease; readonly outcome: "finished"; readonly result: WorkResult }
  | { readonly lease: Lease; readonly outcome: "released" | "lost"; readonly reason: string }

interface Executor {
  readonly leases: Leases["Type"]
  readonly vaultFor: VaultFor
  readonly perform: Perform
  readonly onEnding: (ending: Ending) => void
  readonly takesNext: () => boolean
}

const goodbyeMs = 5000

const isRefusedInput = ({ code }: ApiError) => code === "body_too_large" || code === "invalid_request"

/**
 * Runs one lease to its end, which `onEnding` always hears of, and gives the next if that came with the answer to its
 * result. If it is interrupted, the run returns to the queue.
 */
export const executeLease = (
  lease: Lease,
  { leases, vaultFor, perform, onEnding, takesNext }: Executor
): Effect.Effect<Lease | undefined> => {
  const keeper = keepLease(leases, lease)

  // A file that cannot be sent must not cost the result.
  const sendArtifacts = ({ attempts }: WorkResult) =>
    Effect.forEach(
      attempts.flatMap(({ artifacts }, attempt) => artifacts.map((it) => leases.upload(lease, attempt, it))),
      (upload) =>
        Effect.catchAll(persist(within(upload, longestUploadMs), lease.ttlMs), ({ message }) =>
          Effect.logWarning(message)
        ),
      { concurrency: 4, discard: true }
    )

  const work = Effect.gen(function* () {
    if (lease.isOnceOnly) yield* keeper.confirm
    const result = yield* Effect.flatMap(vaultFor(lease), (vault) =>
      perform(lease, { vault, report: keeper.report })
    ).pipe(
      // A defect's text has been through no redactor, so only its kind is told.
      Effect.catchAllDefect((defect) => {
        const kind = defect instanceof Error ? defect.name : "an exception"
        return Effect.succeed(errorResult(lease, "run_failed", `The executor broke down with ${kind}.`))
      })
    )
    yield* sendArtifacts(result)
    return result
  }).pipe(Effect.scoped)

  const send = (result: WorkResult) =>
    persist(
      within(
        Effect.suspend(() => leases.finish(lease, result, takesNext())),
        lease.ttlMs / 2
      ),
      lease.ttlMs
    ).pipe(Effect.tap(() => onEnding({ lease, outcome: "finished", result })))

  const finish = (result: WorkResult) =>
    Effect.catchIf(send(result), isRefusedInput, ({ message }) =>
      send(errorResult(lease, "run_failed", `The server refused its result (${result.status}). ${message}`))
    )

  return Effect.raceFirst(work, keeper.hold).pipe(
    Effect.interruptible,
    Effect.flatMap(finish),
    Effect.catchAllCause((cause) => {
      const [error] = Cause.failures(cause)
      const ending: Ending = error
        ? { lease, outcome: "lost", reason: error.message }
        : { lease, outcome: "released", reason: "It was interrupted." }
      const goodbye = error ? Effect.void : Effect.ignore(within(leases.release(lease), goodbyeMs))
      return Effect.map(goodbye, () => void onEnding(ending))
    }),
    Effect.uninterruptible
  )
}
