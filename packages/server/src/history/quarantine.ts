import { api, QuarantineEntry, refuse } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { isOfTest } from "./isOfTest.ts"

export const quarantineRows = table("quarantine", QuarantineEntry, { noun: "test in quarantine" })

const dayMs = 86_400_000
const [usualDays, mostDays] = [14, 90]

export const quarantine = implement(api.quarantine, {
  *list(principal, { projectId, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    return yield* quarantineRows(principal).page(paging, [{ projectId }, sql`expires_at > now()`])
  },
  *put(principal, { projectId, testKey, reason, expiresAt: given }) {
    yield* projectRows(principal).lock(projectId)
    const expiresAt = new Date(given ?? Date.now() + usualDays * dayMs)
    const days = (expiresAt.getTime() - Date.now()) / dayMs
    if (days <= 0 || days > mostDays)
      return yield* refuse("invalid_request", `expiresAt: must be within the next ${mostDays} days.`)
    yield* quarantineRows(principal).removeAll({ projectId }, isOfTest(yield* Sql, testKey))
    return yield* quarantineRows(principal).insert({ projectId, testKey, reason, expiresAt, author: principal.name })
  },
  *remove(principal, key) {
    yield* quarantineRows(principal).remove(key)
  }
})
