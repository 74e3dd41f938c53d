import { api, QuarantineEntry, refuse } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { isOfTest } from "./isOfTest.ts"

export const quarantineRows = table("quarantine", QuarantineEntry, {
  noun: "test in quarantine",
  computed: {
    name: `coalesce(
      (select name from tests t where t.project_id = quarantine.project_id and t.id = case
        when quarantine.test_key ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then quarantine.test_key::uuid end),
      (select name from runs r where r.project_id = quarantine.project_id
        and md5(r.test_key) = md5(quarantine.test_key) order by r.id desc limit 1),
      quarantine.test_key)`
  }
})

const dayMs = 86_400_000
const [usualDays, mostDays] = [14, 90]

export const quarantine = implement(api.quarantine, {
  *list(principal, { projectId, testKey, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    return yield* quarantineRows(principal).page(paging, [
      { projectId },
      isOfTest(sql, testKey),
      sql`expires_at > now()`
    ])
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
