import { AuditEntry, api } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { table } from "../database/table.ts"

const auditRows = table("audit_entries", AuditEntry, { noun: "audit entry" })

export const audit = implement(api.audit, {
  *list(principal, { action, subject, actor, ...paging }) {
    const sql = yield* Sql
    return yield* auditRows(principal).page(paging, [
      { action },
      subject !== undefined && sql`subjects @> ${JSON.stringify([subject])}`,
      actor !== undefined && sql`user_id = ${actor} or token_id = ${actor}`
    ])
  }
})
