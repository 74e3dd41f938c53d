import { join } from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import * as SqlClient from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import { SqlError } from "@effect/sql/SqlError"
import { defaultTransforms } from "@effect/sql/Statement"
import { makeCompiler } from "@effect/sql-pg/PgClient"
import type { PGlite, Results } from "@electric-sql/pglite"
import type { VeraError } from "@vera/core"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { repeatEvery } from "../operation/repeatEvery.ts"
import { channel, Database, makeTopics, naming, Sql, storeUnavailable } from "./Database.ts"
import { cannotUse } from "./disk.ts"
import { lockFolder } from "./lockFolder.ts"

/** Answers as node-postgres does: text without parameters may hold several statements, and then gives a list. */
const connectionTo = (database: PGlite): Connection => {
  const attempt = <A>(query: () => Promise<A>) =>
    Effect.uninterruptible(
      Effect.tryPromise({
        try: query,
        catch: (cause) => new SqlError({ cause, message: "Failed to execute statement" })
      })
    )
  const run = (text: string, params: ReadonlyArray<unknown>): Effect.Effect<Array<Results<object>>, SqlError> =>
    attempt(async () => (params.length > 0 ? [await database.query<object>(text, [...params])] : database.exec(text)))
  const execute: Connection["execute"] = (text, params, transform = (rows) => rows) =>
    Effect.map(run(text, params), (results) => transform(results.at(-1)?.rows ?? []))
  return {
    execute,
    executeUnprepared: execute,
    executeStream: (...query) => Stream.fromIterableEffect(execute(...query)),
    executeRaw: (text, params) =>
      Effect.map(run(text, params), (results) => {
        const counted = results.map((result) => ({ ...result, rowCount: result.affectedRows || result.rows.length }))
        return counted.length === 1 ? counted[0] : counted
      }),
    executeValues: (text, params) =>
      attempt(async () => (await database.query<Array<unknown>>(text, [...params], { rowMode: "array" })).rows)
  }
}

/** Alone in its process, Postgres neither vacuums nor trims its log. These are autovacuum's own thresholds. */
const maintain = Effect.gen(function* () {
  const sql = yield* Sql
  const worn = yield* sql<{ name: string }>`
    select relid::regclass::text as name from pg_stat_user_tables join pg_class on pg_class.oid = relid
    where n_dead_tup > 50 + 0.2 * greatest(reltuples, 0) or n_mod_since_analyze > 50 + 0.1 * greatest(reltuples, 0)`
  for (const { name } of worn) yield* sql.unsafe(`vacuum analyze ${name}`)
  yield* sql`checkpoint`
})

/** Postgres inside this process, with its files under `dataDir`. */
export const EmbeddedDatabase = (dataDir: string) =>
  Layer.scopedContext(
    Effect.gen(function* () {
      yield* lockFolder(dataDir)
      const turn = yield* Effect.makeSemaphore(1)
      const crashed = yield* Deferred.make<never, VeraError>()
      const stopped = storeUnavailable(
        `The embedded database in ${dataDir} has stopped`,
        "Check the free space, and start the server again. Nothing that it acknowledged is lost."
      )
      const onCrash = (error: Error) => Deferred.unsafeDone(crashed, Effect.fail(stopped(error)))
      const database = yield* Effect.acquireRelease(
        Effect.tryPromise({
          try: async () => (await import("./openPglite.ts")).openPglite(join(dataDir, "database"), onCrash),
          catch: cannotUse(dataDir)
        }),
        (database) =>
          turn.withPermits(1)(
            Effect.unlessEffect(
              Effect.promise(() => database.close()),
              Deferred.isDone(crashed)
            )
          )
      )
      const connection = connectionTo(database)
      // Statements sent as one text can fail between their own BEGIN and COMMIT.
      const release = Effect.suspend(() =>
        database.isInTransaction() ? Effect.ignore(connection.executeRaw("rollback", [])) : Effect.void
      ).pipe(Effect.ensuring(turn.release(1)))
      const sql = yield* SqlClient.make({
        acquirer: Effect.acquireRelease(Effect.as(turn.take(1), connection), () => release),
        compiler: makeCompiler(naming.transformQueryNames, naming.transformJson),
        transformRows: defaultTransforms(naming.transformResultNames, naming.transformJson).array,
        spanAttributes: []
      })
      const topics = makeTopics()
      yield* Effect.promise(() => database.listen(channel, topics.deliver))
      yield* Effect.provideService(repeatEvery("1 minute", "database upkeep", maintain), Sql, sql)
      return Context.make(Sql, sql).pipe(
        Context.add(Database, { kind: "embedded", listen: topics.listen, isAlone: Effect.succeed(true), crashed })
      )
    })
  ).pipe(Layer.provide(Reactivity.layer))
