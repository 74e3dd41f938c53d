import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { countHit } from "../access/countHit.ts"
import { sweepArtifacts } from "../artifacts/sweepArtifacts.ts"
import { Sql } from "../database/Database.ts"
import { repeatEvery } from "./repeatEvery.ts"

export const keepHouse = Effect.gen(function* () {
  const sql = yield* Sql
  if ((yield* countHit("housekeeping", 3600)).hits > 1) return
  for (const table of ["sessions", "one_time_links", "invitations", "rate_limits"])
    yield* sql`delete from ${sql(table)} where expires_at < now()`
  yield* sql`delete from maps where branch is not null and updated_at < now() - interval '30 days'`
  yield* sql`delete from usage_counters where at < now() - interval '400 days'`
  yield* sql`delete from notifications where status <> 'pending' and created_at < now() - interval '90 days'`
  yield* sql`delete from app_changes where not is_current and reviewed_at < now() - interval '90 days'`
  yield* sweepArtifacts
})

/** Once an hour, whichever process asks first clears what has expired. */
export const Housekeeping = Layer.scopedDiscard(repeatEvery("2 minutes", "housekeeping", keepHouse))
