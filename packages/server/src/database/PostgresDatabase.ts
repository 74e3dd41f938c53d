import { hash, randomUUID } from "node:crypto"
import * as Reactivity from "@effect/experimental/Reactivity"
import * as PgClient from "@effect/sql-pg/PgClient"
import type { VeraError } from "@vera/core"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import pg from "pg"
import { channel, Database, makeTopics, naming, parsers, planOnceMark, Sql, storeUnavailable } from "./Database.ts"

/** node-postgres prepares a statement that has a name, and PgClient gives none. */
class PreparingClient extends pg.Client {
  override query(text: unknown, ...rest: Array<unknown>) {
    const isKept = typeof text === "string" && text.startsWith(planOnceMark)
    return Reflect.apply(super.query, this, [isKept ? { text, name: hash("sha1", text) } : text, ...rest])
  }
}

/** Nothing listens yet, or Postgres says that it is starting or stopping. */
const isRestarting = ({ cause }: VeraError) => /^(ECONNREFUSED|ECONNRESET|57P0\d)$/.test(Object(cause).code)

export const PostgresDatabase = (url: string, maxConnections = 10) =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const types = new pg.TypeOverrides()
      for (const [id, parse] of Object.entries(parsers)) types.setTypeParser(Number(id), parse)
      const connection = {
        connectionString: url,
        application_name: "vera-server",
        connectionTimeoutMillis: 5000,
        keepAlive: true
      }
      const pool = yield* Effect.acquireRelease(
        // The pool drops an idle connection that fails, and only tells of it.
        Effect.sync(() =>
          new pg.Pool({ ...connection, Client: PreparingClient, max: maxConnections, types }).on("error", () => {})
        ),
        (pool) => Effect.timeoutOption(Effect.interruptible(Effect.promise(() => pool.end())), "1 second")
      )
      yield* Effect.tryPromise({
        try: () => pool.query("select 1"),
        catch: storeUnavailable("Cannot connect to Postgres", "Check DATABASE_URL.")
      }).pipe(
        Effect.retry({ while: isRestarting, schedule: Schedule.upTo(Schedule.spaced("250 millis"), "10 seconds") })
      )
      const sql = yield* Effect.orDie(PgClient.fromPool({ ...naming, acquire: Effect.succeed(pool) }))

      // PgClient's own listener neither reconnects nor says that its connection was lost.
      const topics = makeTopics()
      const own = `vera-server ${randomUUID()}`
      const listenUntilLost = Effect.async<void>((resume) => {
        const client = new pg.Client(connection)
        const end = Effect.sync(() => void client.end().catch(() => {}))
        const lose = () => resume(end)
        client.on("error", lose).on("end", lose)
        client.on("notification", ({ payload }) => topics.deliver(payload ?? ""))
        client
          .connect()
          .then(() => client.query(`set application_name = '${own}'; listen ${channel}`))
          .then(topics.wakeAll, lose)
        return end
      })
      yield* Effect.forkScoped(Effect.repeat(listenUntilLost, Schedule.spaced("500 millis")))

      const isAlone = Effect.map(
        sql`select from pg_stat_activity
          where datname = current_database() and application_name like 'vera-server %' and application_name <> ${own}`,
        (others) => others.length === 0
      )
      return Context.make(Sql, sql).pipe(
        Context.add(Database, { kind: "postgres", listen: topics.listen, isAlone, crashed: Effect.never })
      )
    })
  ).pipe(Layer.provide(Reactivity.layer))
