import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { repeatEvery } from "../operation/repeatEvery.ts"

/** One row for each deliberate action on a machine surface. Nothing reads them to refuse anything. */
export class UsageCounters extends Context.Tag("vera/server/UsageCounters")<
  UsageCounters,
  {
    /** It never waits and never fails: rows are written within a second. */
    readonly count: (principal: Principal, surface: "mcp" | "api" | "cli", action: string) => Effect.Effect<void>
    readonly flush: Effect.Effect<void>
  }
>() {}

const mostWaiting = 100_000

export const SqlUsageCounters = Layer.scoped(
  UsageCounters,
  Effect.gen(function* () {
    const sql = yield* Sql
    const waiting: Array<object> = []
    const flush = Effect.suspend(() => {
      const rows = waiting.slice()
      if (rows.length === 0) return Effect.void
      return sql`insert into usage_counters select * from json_populate_recordset(null::usage_counters, ${JSON.stringify(rows)})`.pipe(
        Effect.andThen(() => void waiting.splice(0, rows.length)),
        Effect.catchAll((error) => Effect.logWarning("usage counters are waiting for the database", error))
      )
    }).pipe(Effect.uninterruptible, (yield* Effect.makeSemaphore(1)).withPermits(1))
    yield* Effect.addFinalizer(() => flush)
    yield* repeatEvery("1 second", "writing usage counters", flush)
    return {
      flush,
      count: ({ workspaceId, kind, userId }, surface, action) =>
        Effect.sync(() => {
          const user = kind === "personal" && surface !== "cli" ? userId : null
          if (waiting.length < mostWaiting)
            waiting.push({ workspace_id: workspaceId, surface, action, user_id: user, at: new Date() })
        })
    }
  })
)
