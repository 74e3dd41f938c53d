import { VeraError } from "@vera/core"
import type { Vault } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import * as RcMap from "effect/RcMap"
import * as Record from "effect/Record"
import * as Schedule from "effect/Schedule"
import * as Scope from "effect/Scope"
import { type ApiError, refuse } from "../api/ApiError.ts"
import type { Lease } from "../api/runs/Work.ts"
import type { Leases } from "./Leases.ts"
import { persist, within } from "./persist.ts"

/** What some leases, which all have one environment and role, open of the server's vault. */
const sharedVault = (leases: Leases["Type"]) => {
  const inHand = new Set<Lease>()
  let knownAtMs: number | undefined

  /** The newest lease is the likeliest to outlast the call. */
  const ask = <A>(call: (lease: Lease) => Effect.Effect<A, ApiError>) =>
    Effect.suspend(() =>
      [...inHand].reduce<Effect.Effect<A, ApiError>>(
        (older, lease) =>
          Effect.catchIf(
            persist(within(call(lease), lease.ttlMs), lease.ttlMs),
            ({ code }) => code === "lease_lost",
            () => older
          ),
        refuse("lease_lost", "The run is no longer this executor's.")
      )
    ).pipe(
      Effect.mapError(
        ({ code, message }) => new VeraError({ code: code === "secret_refused" ? code : "store_unavailable", message })
      )
    )

  const role = Effect.tap(ask(leases.role), (it) => {
    knownAtMs = it?.capturedAtMs
  })
  const tryLock = (scope: Scope.Scope) =>
    ask((lease) =>
      Effect.tap(leases.lockRole(lease), (isLocked) => {
        const unlock = Effect.ignore(within(leases.unlockRole(lease), lease.ttlMs / 5))
        return isLocked ? Scope.addFinalizer(scope, unlock) : Effect.void
      })
    )

  let vault: Vault["Type"] = {
    roles: Effect.map(role, (it) =>
      it ? [{ name: it.name, capturedAtMs: it.capturedAtMs, canLogIn: it.login !== undefined }] : []
    ),
    role: (name) => Effect.map(role, (it) => (it?.name === name ? it : undefined)),
    saveRole: (fresh) =>
      Effect.map(
        ask((lease) => leases.refreshRole(lease, fresh, knownAtMs ?? 0)),
        () => {
          knownAtMs = fresh.capturedAtMs
        }
      ),
    removeRole: () => Effect.succeed(false),
    lockRole: () =>
      Effect.flatMap(Effect.scope, tryLock).pipe(
        Effect.repeat({ until: (isLocked) => isLocked, schedule: Schedule.jittered(Schedule.spaced("200 millis")) }),
        Effect.asVoid
      ),
    secrets: (names) =>
      names.length === 0
        ? Effect.succeed({})
        : Effect.map(
            ask(leases.secrets),
            Record.filter((_, name) => names.includes(name))
          )
  }

  return Effect.fnUntraced(function* (lease: Lease) {
    inHand.add(lease)
    yield* Effect.addFinalizer(() => Effect.sync(() => inHand.delete(lease)))
    if (lease.role === null || knownAtMs === undefined) return vault
    // A runner keeps a session for each vault object. Once the role is replaced or withheld, it gets another object.
    const stored = yield* Effect.orElseSucceed(ask(leases.role), () => undefined)
    if (stored?.capturedAtMs !== knownAtMs) [vault, knownAtMs] = [{ ...vault }, stored?.capturedAtMs]
    return vault
  })
}

export type VaultFor = (lease: Lease) => Effect.Effect<Vault["Type"], never, Scope.Scope>

/**
 * Gives each lease a vault that holds its job's secrets and its one role. Runs that follow one another closely get the
 * same, so that they check a session once, and a login that fails is not tried by every test of a suite.
 */
export const leasedVaults = (leases: Leases["Type"]): Effect.Effect<VaultFor, never, Scope.Scope> =>
  Effect.map(
    RcMap.make({ lookup: (_: string) => Effect.sync(() => sharedVault(leases)), idleTimeToLive: "30 seconds" }),
    (shared) => (lease) =>
      Effect.flatMap(
        RcMap.get(shared, JSON.stringify([lease.environmentId, lease.role, lease.work.job.environment])),
        (enter) => enter(lease)
      )
  )
