import { api, refuse } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { environmentRows } from "../environment/readEnvironment.ts"
import { roleRows, saveRole, saveSecret, secretRows } from "./vaultRows.ts"

// A write locks the environment, so that none slips in while an edit is judging whether there is anything to protect.

export const secrets = implement(api.secrets, {
  *list(principal, { environmentId, ...paging }) {
    yield* environmentRows(principal).get(environmentId)
    return yield* secretRows(principal).page(paging, [{ environmentId }], { by: "name" })
  },
  *put(principal, { environmentId, name, value }) {
    yield* environmentRows(principal).lock(environmentId)
    return yield* saveSecret(principal, environmentId, name, value)
  },
  *remove(principal, key) {
    yield* secretRows(principal).remove(key)
  }
})

export const roles = implement(api.roles, {
  *list(principal, { environmentId, ...paging }) {
    yield* environmentRows(principal).get(environmentId)
    return yield* roleRows(principal).page(paging, [{ environmentId }], { by: "name" })
  },
  *put(principal, { environmentId, ...role }) {
    const { settings } = yield* environmentRows(principal).lock(environmentId)
    if (!role.session && !role.login)
      return yield* refuse("invalid_request", "A role needs a `session`, or `login` steps that make one.")
    // Without an origin, a run could log in at any of the environment's, and save that session for all.
    const origin = role.origin ?? URL.parse(settings.baseUrl ?? "")?.origin
    return yield* saveRole(principal, environmentId, { ...role, origin, version: 1, capturedAtMs: Date.now() })
  },
  *remove(principal, key) {
    yield* roleRows(principal).remove(key)
  }
})
