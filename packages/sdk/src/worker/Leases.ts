import type { Artifact, Role } from "@vera/core/steps"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { ApiError } from "../api/ApiError.ts"
import type { Lease, Progress, WorkResult } from "../api/runs/Work.ts"

export type Held = Pick<Lease, "runId" | "token">

/**
 * The queue, as an executor sees it. Every call on a lease is safe to repeat, and fails with `lease_lost` once its run
 * was cancelled or taken back.
 */
export class Leases extends Context.Tag("vera/Leases")<
  Leases,
  {
    /** The next queued run, or nothing if none comes within `waitMs`. */
    readonly take: (waitMs: number) => Effect.Effect<Lease | undefined, ApiError>
    /** How many runs wait for an executor like this one. */
    readonly queued: Effect.Effect<number, ApiError>
    /** Extends the lease, and marks its run as started. */
    readonly renew: (lease: Held, progress?: Progress) => Effect.Effect<void, ApiError>
    /** With `takesNext`, it also gives the next run, if one is waiting. */
    readonly finish: (
      lease: Held,
      result: WorkResult,
      takesNext?: boolean
    ) => Effect.Effect<Lease | undefined, ApiError>
    /** Gives the run back unfinished. */
    readonly release: (lease: Held) => Effect.Effect<void, ApiError>
    /** Sends a file of this machine. `attempt` is a position in the result's `attempts`. */
    readonly upload: (lease: Held, attempt: number, artifact: Artifact) => Effect.Effect<void, ApiError>
    /** The secrets that the run's job lists. */
    readonly secrets: (lease: Held) => Effect.Effect<Readonly<Record<string, string>>, ApiError>
    /** The role that the run acts as, if there is one. */
    readonly role: (lease: Held) => Effect.Effect<Role | undefined, ApiError>
    /** Saves that role with its new session, unless it is no longer the one captured at `replacesMs`. */
    readonly refreshRole: (lease: Held, role: Role, replacesMs: number) => Effect.Effect<void, ApiError>
    /** Keeps that role from other runs until it is unlocked or the lease runs out. False if another run has it. */
    readonly lockRole: (lease: Held) => Effect.Effect<boolean, ApiError>
    readonly unlockRole: (lease: Held) => Effect.Effect<void, ApiError>
  }
>() {}
