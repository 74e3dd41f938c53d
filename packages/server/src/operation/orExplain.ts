import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { asRefusals } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"

/**
 * Does a chore's work in a savepoint. If that fails, other than by an outage, `explain` records why in its place, so
 * that one row's fault never holds up the rows behind it.
 */
export const orExplain = <A, R, B, E, R2>(
  work: Parameters<typeof asRefusals<A, R>>[0],
  explain: (problem: string) => Effect.Effect<B, E, R2>
) =>
  asRefusals(Effect.flatMap(Sql, (sql) => sql.withTransaction(work))).pipe(
    Effect.tapDefect((cause) => Effect.logError("a chore failed", cause)),
    Effect.catchAllDefect(() => refuse("internal", "The server could not do it. Its log says why.")),
    Effect.catchIf(
      ({ code }) => code !== "unavailable",
      ({ message }) => explain(message)
    )
  )
