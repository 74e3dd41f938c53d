import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { isExposed, Settings } from "../settings/Settings.ts"
import { allowanceOf } from "./Allowance.ts"
import { checkedLookup } from "./checkedLookup.ts"

/**
 * What every connection to an address that a user gave must pass, or nothing while the server is one person's own. Ask
 * again for each job, since a second workspace may have come. A process that only works cannot see how its API listens.
 */
export const currentGuard = Effect.gen(function* () {
  const [sql, settings] = [yield* Sql, yield* Settings]
  const { allowPrivate, mode, trustedProxies } = settings
  if (allowPrivate.includes("all")) return undefined
  const isShared =
    isExposed(settings) ||
    mode === "worker" ||
    trustedProxies > 0 ||
    (yield* sql`select 1 from workspaces limit 2`).length > 1
  return isShared ? checkedLookup(allowanceOf(allowPrivate)) : undefined
})
