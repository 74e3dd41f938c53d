import * as Reactivity from "@effect/experimental/Reactivity"
import * as PgClient from "@effect/sql-pg/PgClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import pg from "pg"
import { channel, Database, makeTopics, naming, parsers, Sql, storeUnavailable } from "./Database.ts"

const connectTimeoutMs = 5000

export const PostgresDatabase = (url: string, maxConnections = 10) =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const types = new pg.TypeOverrides()
      for (const [id, parse] of Object.entries(parsers)) types.setTypeParser(Number(id), parse)
      const sql = yield* PgClient.make({
        ...naming,
        url: Redacted.make(url),
        applicationName: "vera-server",
        connectTimeout: connectTimeoutMs,
        maxConnections,
        types
      }).pipe(
        Effect.catchAllDefect(Effect.fail),
        Effect.mapError(storeUnavailable("Cannot connect to Postgres", "Check DATABASE_URL."))
      )

      // PgClient's own listener neither reconnects nor says that its connection was lost.
      const topics = makeTopics()
      const listenUntilLost = Effect.async<void>((resume) => {
        const client = new pg.Client({
          connectionString: url,
          connectionTimeoutMillis: connectTimeoutMs,
          keepAlive: true
        })
        const end = Effect.sync(() => void client.end().catch(() => {}))
        const lose = () => resume(end)
        client.on("error", lose).on("end", lose)
        client.on("notification", ({ payload }) => topics.deliver(payload ?? ""))
        client
          .connect()
          .then(() => client.query(`listen ${channel}`))
          .then(topics.wakeAll, lose)
        return end
      })
      yield* Effect.forkScoped(Effect.repeat(listenUntilLost, Schedule.spaced("500 millis")))

      return Context.make(Sql, sql).pipe(Context.add(Database, { kind: "postgres", listen: topics.listen }))
    })
  ).pipe(Layer.provide(Reactivity.layer))
