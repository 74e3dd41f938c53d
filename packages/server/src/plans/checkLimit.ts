import { type Plan, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { InWorkspace } from "../database/table.ts"
import { readWorkspace } from "../workspace/readWorkspace.ts"
import { Entitlements } from "./Entitlements.ts"

export const planOf = (scope: InWorkspace) =>
  Effect.flatMap(readWorkspace(scope), (workspace) => Effect.flatMap(Entitlements, (it) => it.planOf(workspace)))

/** Refuses one more of what the plan caps. Call it in the transaction that adds it. */
export const checkLimit = <E, R>(scope: InWorkspace, what: keyof Plan["limits"], count: Effect.Effect<number, E, R>) =>
  Effect.gen(function* () {
    const plan = yield* planOf(scope)
    const most = plan?.limits[what]
    if (most === undefined) return
    yield* readWorkspace(scope, "lock")
    if ((yield* count) >= most)
      return yield* refuse(
        "plan_limit_reached",
        `The plan "${plan?.name}" limits ${what} to ${most}. Remove one, or change the plan.`
      )
  })
