import { api, type ProjectEnvironment, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { hasRole, lacksRole, lacksSession, type Principal } from "../access/Principal.ts"
import { projectRows } from "../project/projectRows.ts"
import { startsAnew, widerReach } from "./reach.ts"
import { environmentRows } from "./readEnvironment.ts"
import { refuseCredentials } from "./refuseCredentials.ts"

/** Whoever could point an environment at their own host, or run a command beside it, could read its secrets. */
const checkChange = Effect.fnUntraced(function* (
  principal: Principal,
  before: ProjectEnvironment | undefined,
  after: Pick<ProjectEnvironment, "runTarget" | "settings">
) {
  const needsAdmin = (action: string) => {
    if (principal.tokenId !== null) return lacksSession(action)
    return hasRole(principal, "admin") ? Effect.void : lacksRole("admin", action)
  }
  if (after.settings.start !== undefined && after.runTarget === "server")
    return yield* refuse(
      "invalid_request",
      'The server runs no `start` command. Remove it, or set `runTarget` to "agent".'
    )
  const { baseUrl, versionUrl, origins = [] } = after.settings
  yield* refuseCredentials(baseUrl, versionUrl, ...origins)
  if (startsAnew(before, after)) return yield* needsAdmin("Setting the command that agents run, or its variables,")
  const beyond = before && before.secrets.length + before.roles.length > 0 && widerReach(before, after)
  if (beyond) yield* needsAdmin(`Sending this environment's secrets and roles to ${beyond}`)
})

export const environments = implement(api.environments, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* environmentRows(principal).page(paging, [{ projectId }], { by: "name" })
  },
  *create(principal, { projectId, runTarget = "server", ...input }) {
    const rows = environmentRows(principal)
    yield* projectRows(principal).lock(projectId)
    yield* checkChange(principal, undefined, { runTarget, settings: input.settings })
    const isDefault = input.isDefault ?? (yield* rows.count({ projectId })) === 0
    if (isDefault) yield* rows.updateAll({ isDefault: false }, { projectId, isDefault })
    return yield* rows.insert({ ...input, projectId, runTarget, isDefault })
  },
  *get(principal, { environmentId }) {
    return yield* environmentRows(principal).get(environmentId)
  },
  *update(principal, { environmentId, ...changes }) {
    const rows = environmentRows(principal)
    const { projectId } = yield* rows.get(environmentId)
    yield* projectRows(principal).lock(projectId)
    yield* rows.lock(environmentId)
    // Read anew: a statement that waited for the lock does not see the secrets that were added meanwhile.
    const before = yield* rows.get(environmentId)
    const { runTarget = before.runTarget, settings = before.settings } = changes
    yield* checkChange(principal, before, { runTarget, settings })
    if (changes.isDefault) yield* rows.updateAll({ isDefault: false }, { projectId, isDefault: true })
    return yield* rows.update(environmentId, changes)
  },
  *remove(principal, { environmentId }) {
    yield* environmentRows(principal).remove(environmentId)
  }
})
