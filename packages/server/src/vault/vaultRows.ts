import { Role } from "@vera/core/steps"
import { RoleEntry, SecretEntry } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { Cipher } from "./Cipher.ts"

export const secretRows = table("secrets", SecretEntry, { noun: "secret" })
export const roleRows = table("roles", RoleEntry, { noun: "role" })

const Sealed = Schema.Struct({ name: Schema.String, sealed: Schema.String })
const sealedRows = {
  secret: table("secrets", Sealed, { noun: "secret" }),
  role: table("roles", Sealed, { noun: "role" })
}
export const placeInVault = (kind: keyof typeof sealedRows, environmentId: string, name: string) =>
  `${kind}/${environmentId}/${name}`

export const RoleJson = Schema.parseJson(Role)

export const saveSecret = (scope: InWorkspace, environmentId: string, name: string, value: string) =>
  Effect.flatMap(Cipher, ({ seal }) =>
    secretRows(scope).put(
      { environmentId, name },
      { sealed: seal(placeInVault("secret", environmentId, name), value), updatedAt: new Date() }
    )
  )

export const saveRole = (scope: InWorkspace, environmentId: string, role: Role) =>
  Effect.flatMap(Cipher, ({ seal }) =>
    roleRows(scope).put(
      { environmentId, name: role.name },
      {
        sealed: seal(placeInVault("role", environmentId, role.name), Schema.encodeSync(RoleJson)(role)),
        canLogIn: role.login !== undefined,
        capturedAt: new Date(role.capturedAtMs),
        updatedAt: new Date()
      }
    )
  )

export const unseal = Effect.fnUntraced(function* (
  scope: InWorkspace,
  kind: keyof typeof sealedRows,
  environmentId: string,
  name: string
) {
  const row = yield* sealedRows[kind](scope).find({ environmentId, name })
  return row && (yield* Cipher).open(placeInVault(kind, environmentId, name), row.sealed)
})
