import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"

/** Counts a hit in a window that all processes share. The window opens with its first hit. */
export const countHit = Effect.fnUntraced(function* (key: string, windowSeconds: number) {
  const sql = yield* Sql
  const [row] = yield* sql<{ hits: number; secondsLeft: number }>`
    insert into rate_limits as it values (${key}, 1, now() + make_interval(secs => ${windowSeconds}))
    on conflict (key) do update set
      hits = case when it.expires_at > now() then it.hits + 1 else 1 end,
      expires_at = case when it.expires_at > now() then it.expires_at else excluded.expires_at end
    returning hits, ceil(extract(epoch from expires_at - now()))::integer as seconds_left`
  return row ?? { hits: 1, secondsLeft: windowSeconds }
})
