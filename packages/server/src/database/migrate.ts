import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { misconfigured } from "../settings/Settings.ts"
import { Sql, storeUnavailable } from "./Database.ts"
import { migrations } from "./migrations/index.ts"

const migrationNames = Object.keys(migrations)

export const tooNew = (what: string, sign: string) =>
  new VeraError({
    code: "store_too_new",
    message: `${what} was written by a newer Vera (${sign}), and was left as it is. Upgrade vera-server.`
  })

/** Fails if a database or a backup has been through a migration that this version lacks. */
export const refuseNewer = (what: string, applied: ReadonlyArray<string>) => {
  const unknown = applied.find((name) => !migrationNames.includes(name))
  return unknown === undefined ? Effect.void : Effect.fail(tooNew(what, `it has the migration "${unknown}"`))
}

/** Applies those of `names` that are due, all or none. Processes that start together take turns. */
export const migrate = (names: ReadonlyArray<string> = migrationNames): Effect.Effect<void, VeraError, Sql> =>
  Effect.flatMap(Sql, (sql) =>
    Effect.gen(function* () {
      const [old] = yield* sql<{ version: string }>`
        select current_setting('server_version') as version where current_setting('server_version_num')::int < 150000`
      if (old) return yield* misconfigured(`Vera needs Postgres 15 or later, and DATABASE_URL names ${old.version}.`)
      yield* sql`select pg_advisory_xact_lock(hashtext('vera migrations'))`
      yield* sql`create table if not exists migrations (name text primary key, applied_at timestamptz not null default now())`
      const applied = (yield* sql<{ name: string }>`select name from migrations`).map(({ name }) => name)
      yield* refuseNewer("The database", applied)
      for (const [name, statements] of Object.entries(migrations)) {
        if (applied.includes(name) || !names.includes(name)) continue
        yield* sql.unsafe(statements).raw
        yield* sql`insert into migrations (name) values (${name})`
      }
    }).pipe(
      sql.withTransaction,
      Effect.catchTag(
        "SqlError",
        storeUnavailable(
          "Cannot migrate the database",
          "Give Vera a database of its own, in which it may create tables."
        )
      )
    )
  )
