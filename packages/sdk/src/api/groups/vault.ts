import { Role } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Id, Instant, Name } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const SecretName = Schema.String.pipe(
  Schema.pattern(/^[A-Za-z_]\w{0,99}$/, { message: () => "must be letters, digits and _, such as ADMIN_PASSWORD" })
).annotations({ examples: ["PASSWORD"] })

export const SecretEntry = Schema.Struct({ id: Id, name: Schema.String, updatedAt: Instant }).annotations({
  identifier: "Secret"
})

export const RoleEntry = Schema.Struct({
  ...SecretEntry.fields,
  canLogIn: Schema.Boolean.annotations({ description: "It has steps that renew its session" }),
  capturedAt: Instant
}).annotations({ identifier: "Role" })

// No route gives a value back: only the worker or agent that runs a job receives them.
export const secrets = {
  list: route("GET /environments/:environmentId/secrets", "List the names of an environment's secrets", {
    access: "viewer",
    input: { environmentId: Id, ...paging },
    output: Page(SecretEntry)
  }),
  put: route("PUT /environments/:environmentId/secrets/:name", "Set a secret", {
    access: "member",
    input: { environmentId: Id, name: SecretName, value: Schema.NonEmptyString.pipe(Schema.maxLength(65_536)) },
    output: SecretEntry
  }),
  remove: route("DELETE /environments/:environmentId/secrets/:name", "Delete a secret", {
    access: "member",
    input: { environmentId: Id, name: SecretName }
  })
}

const RoleName = Name.annotations({ examples: ["member"] })

/** What a server keeps of a role that was captured elsewhere. */
export const sharedRoleFields = [
  "session",
  "login",
  "verify",
  "landmarks",
  "origin",
  "rotates",
  "inputs",
  "learned"
] as const

export const roles = {
  list: route("GET /environments/:environmentId/roles", "List an environment's roles", {
    access: "viewer",
    input: { environmentId: Id, ...paging },
    output: Page(RoleEntry)
  }),
  put: route("PUT /environments/:environmentId/roles/:name", "Set a role: a session, steps that log in, or both", {
    access: "member",
    input: { environmentId: Id, name: RoleName, ...Role.pick(...sharedRoleFields).fields },
    output: RoleEntry,
    example: { session: { cookies: [], origins: [] } },
    maxBodyBytes: 8 * 2 ** 20
  }),
  remove: route("DELETE /environments/:environmentId/roles/:name", "Delete a role", {
    access: "member",
    input: { environmentId: Id, name: RoleName }
  })
}
