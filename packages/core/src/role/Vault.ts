import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { VeraError } from "../VeraError.ts"
import type { Role } from "./Role.ts"

export interface RoleSummary {
  readonly name: string
  readonly capturedAtMs: number
  readonly canLogIn: boolean
}

/** The roles and secrets of one environment. Only an executor reads their values. */
export class Vault extends Context.Tag("vera/Vault")<
  Vault,
  {
    readonly roles: Effect.Effect<ReadonlyArray<RoleSummary>, VeraError>
    readonly role: (name: string) => Effect.Effect<Role | undefined, VeraError>
    readonly saveRole: (role: Role) => Effect.Effect<void, VeraError>
    /** Answers whether there was such a role. */
    readonly removeRole: (name: string) => Effect.Effect<boolean, VeraError>
    /** Keeps other processes from renewing the role until the scope closes. A vault that one process uses has none. */
    readonly lockRole?: ((name: string) => Effect.Effect<void, VeraError, Scope.Scope>) | undefined
    /** The values of those of these secrets that have one. */
    readonly secrets: (names: ReadonlyArray<string>) => Effect.Effect<Readonly<Record<string, string>>, VeraError>
  }
>() {}
