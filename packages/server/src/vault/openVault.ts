import { VeraError } from "@vera/core"
import type { Vault } from "@vera/core/steps"
import type { EnvironmentSettings, RunTarget } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Sql, storeUnavailable } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { widerReach } from "../environment/reach.ts"
import { environmentRows } from "../environment/readEnvironment.ts"
import type { Cipher } from "./Cipher.ts"
import { RoleJson, roleRows, saveRole, unseal } from "./vaultRows.ts"

/**
 * An environment's roles and secrets, for the executor of one job and nobody else. `use` is what that job runs with.
 * If it reaches further than the environment now does, as with a base URL of its own or one from before an edit, every
 * value is withheld with `secret_refused`.
 */
export const openVault = (
  scope: InWorkspace,
  environmentId: string,
  use: { readonly runTarget: RunTarget; readonly settings: EnvironmentSettings }
): Effect.Effect<Vault["Type"], never, Sql | Cipher> =>
  Effect.map(Effect.context<Sql | Cipher>(), (context) => {
    const run = <A, E>(effect: Effect.Effect<A, E, Sql | Cipher>) =>
      effect.pipe(
        Effect.provide(context),
        Effect.mapError((error) =>
          error instanceof VeraError ? error : storeUnavailable("Cannot read the vault", "Run the test again.")(error)
        )
      )
    // The check comes after the read: a value is then judged by an environment that already held it.
    const release = (kind: "secret" | "role", name: string) =>
      Effect.gen(function* () {
        const value = yield* unseal(scope, kind, environmentId, name)
        if (value === undefined) return undefined
        const environment = yield* environmentRows(scope).get(environmentId)
        const beyond = widerReach(environment, use)
        if (!beyond) return value
        return yield* new VeraError({
          code: "secret_refused",
          message: `The ${kind} "${name}" of "${environment.name}" is withheld, since this run would send it to ${beyond}. A signed-in admin can allow that in the environment.`
        })
      })
    return {
      roles: run(roleRows(scope).all({ environmentId })).pipe(
        Effect.map((rows) =>
          rows.map(({ name, canLogIn, capturedAt }) => ({ name, canLogIn, capturedAtMs: Date.parse(capturedAt) }))
        )
      ),
      role: (name) =>
        run(Effect.map(release("role", name), (json) => (json ? Schema.decodeSync(RoleJson)(json) : undefined))),
      saveRole: (role) => run(Effect.asVoid(saveRole(scope, environmentId, role))),
      removeRole: (name) =>
        run(Effect.map(roleRows(scope).removeAll({ environmentId, name }), (rows) => rows.length > 0)),
      secrets: (names) =>
        run(
          Effect.forEach(names, (name) => Effect.map(release("secret", name), (it) => (it ? [[name, it]] : [])))
        ).pipe(Effect.map((entries) => Object.fromEntries(entries.flat())))
    }
  })
