import { Secrets } from "@vera/catalog/inside"
import { learnSession, learnValue } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { InWorkspace } from "../database/table.ts"
import { environmentRows } from "../environment/readEnvironment.ts"
import { RoleJson, unseal } from "../vault/vaultRows.ts"

/** Knows the secrets and roles of all a project's environments, since a reporter may paste any of them into an issue. */
export const projectRedactor = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const redactor = new Secrets([])
  for (const { id, settings, secrets, roles } of yield* environmentRows(scope).all({ projectId })) {
    for (const [name, value] of Object.entries(settings.variables ?? {})) redactor.guess(name, `${value}`)
    for (const name of secrets) redactor.add((yield* unseal(scope, "secret", id, name)) ?? "")
    for (const name of roles) {
      const json = yield* unseal(scope, "role", id, name)
      const { session, learned = [], login } = json ? Schema.decodeSync(RoleJson)(json) : {}
      if (session) learnSession(redactor, session)
      for (const value of learned) redactor.add(value)
      learnValue(redactor, login)
    }
  }
  return redactor
})
