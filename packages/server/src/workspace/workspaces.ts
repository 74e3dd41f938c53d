import { api, type Plan, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { discardArtifacts } from "../artifacts/sweepArtifacts.ts"
import { writeAudit } from "../audit/writeAudit.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, newId } from "../database/table.ts"
import { planOf } from "../plans/checkLimit.ts"
import { Entitlements } from "../plans/Entitlements.ts"
import { putMember } from "./members.ts"
import { readWorkspace } from "./readWorkspace.ts"

export const addWorkspace = Effect.fnUntraced(function* (name: string) {
  const workspaceId = newId()
  yield* (yield* Sql)`insert into workspaces (id, name) values (${workspaceId}, ${name})`
  return { workspaceId }
})

export const setPlan = Effect.fnUntraced(function* (
  scope: InWorkspace,
  plan: string | null,
  offered: ReadonlyArray<Plan>
) {
  const names = offered.map(({ name }) => name)
  if (plan !== null && !names.includes(plan))
    return yield* refuse(
      "invalid_request",
      `plan: ${names.length > 0 ? `must be one of ${names.join(", ")}` : "there is none to pick"}.`
    )
  yield* (yield* Sql)`update workspaces set plan = ${plan} where id = ${scope.workspaceId}`
})

const describe = Effect.fnUntraced(function* (scope: InWorkspace) {
  return { ...(yield* readWorkspace(scope)), plan: (yield* planOf(scope)) ?? null }
})

const selfServePlans = Effect.map(Entitlements, ({ plans }) => plans.filter(({ isSelfServe }) => isSelfServe))

export const workspaces = implement(api.workspaces, {
  *create({ user }, { name }) {
    if (!user.isPlatformAdmin && (yield* selfServePlans).length === 0)
      return yield* refuse("forbidden", "On this server only a platform admin creates workspaces.")
    const workspace = yield* addWorkspace(name)
    yield* putMember(workspace, user.id, "owner")
    return yield* describe(workspace)
  },
  *get(principal) {
    return yield* describe(principal)
  },
  *update(principal, { name }) {
    yield* (yield* Sql)`update workspaces set name = ${name} where id = ${principal.workspaceId}`
    return yield* describe(principal)
  },
  *plans() {
    return { items: (yield* Entitlements).plans }
  },
  *pickPlan(principal, { plan }) {
    yield* setPlan(principal, plan, yield* selfServePlans)
    return yield* describe(principal)
  },
  *remove(principal, { confirmName }) {
    const { id, name } = yield* readWorkspace(principal, "lock")
    if (confirmName !== name) return yield* refuse("invalid_request", "confirmName: must be the workspace's name.")
    yield* (yield* Sql)`delete from workspaces where id = ${id}`
    yield* discardArtifacts(id)
    yield* writeAudit({ ...principal, workspaceId: null }, "workspaces.remove", { id, name })
  }
})
