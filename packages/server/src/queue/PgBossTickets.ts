import { SqlError } from "@effect/sql/SqlError"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import PgBoss from "pg-boss"
import { notify, Sql, storeUnavailable } from "../database/Database.ts"
import { Tickets } from "./Tickets.ts"

/** A ticket is deleted as it is taken, so there is nothing for pg-boss to expire or archive. */
const bossOn = (db: PgBoss.Db) => new PgBoss({ db, supervise: false, schedule: false })

export const PgBossTickets = Layer.effect(
  Tickets,
  Effect.gen(function* () {
    const sql = yield* Sql

    /** Gives pg-boss the connection of the calling fiber. */
    const through = <A>(call: (db: PgBoss.Db) => Promise<A>): Effect.Effect<A, SqlError> =>
      Effect.flatMap(Effect.runtime(), (runtime) => {
        const executeSql: PgBoss.Db["executeSql"] = async (text, values = []) => {
          const parameters = values.map((value) => value ?? null)
          const rows = await runToPromise(Effect.provide(sql.unsafe(text, parameters).withoutTransform, runtime))
          return { rows: [...(rows ?? [])] }
        }
        return Effect.tryPromise({
          try: () => call({ executeSql }),
          catch: (cause) => (cause instanceof SqlError ? cause : new SqlError({ cause, message: "pg-boss failed" }))
        })
      }).pipe(Effect.uninterruptible)

    const inTurn = <A>(change: Effect.Effect<A, SqlError>) =>
      sql.withTransaction(Effect.zipRight(sql`select pg_advisory_xact_lock(hashtext('vera queues'))`, change))

    // pg-boss's own script commits, which ends the transaction that holds the lock once the script is done.
    yield* inTurn(through((db) => bossOn(db).start()))
    // Without this index, each take sorts every waiting ticket.
    yield* inTurn(
      Effect.unlessEffect(
        sql`create index tickets_in_order on pgboss.job (name, priority desc, created_on, id) where state < 'active'`,
        Effect.map(
          sql`select 1 from pg_class where oid = to_regclass('pgboss.tickets_in_order')`,
          (it) => it.length > 0
        )
      )
    )

    const boss = bossOn({ executeSql: () => Promise.reject(new Error("Each call brings its own connection.")) })

    return Tickets.of({
      send: Effect.fnUntraced(function* (name, tickets) {
        if (tickets.length === 0) return
        const jobs = tickets.map((ticket) => ({ ...ticket, name }))
        const insert = through<unknown>((db) => boss.insert(jobs, { db }))
        // pg-boss drops, without a word, what is sent to a queue that does not exist.
        if (!(yield* insert))
          yield* inTurn(
            Effect.zipRight(
              through((db) => bossOn(db).createQueue(name)),
              insert
            )
          )
        yield* Effect.provideService(notify(name), Sql, sql)
      }),
      // pg-boss's `fetch` only marks a job, and cannot share a statement with the change to its row.
      take: (queue, most, { only = sql.literal("all"), isDue = false } = {}) => sql`
        delete from pgboss.job where name = ${queue} and id = any(array(
          select id from (
            select id from pgboss.job
            where name = ${queue} and state < 'active' ${sql.literal(isDue ? "and start_after < now()" : "")}
            order by priority desc, created_on, id limit ${sql.literal(most.toFixed())} for update skip locked
          ) as first limit ${only}))
        returning id`,
      withdraw: (queue, ids) =>
        ids.length === 0 ? Effect.void : through((db) => boss.deleteJob(queue, [...ids], { db }))
    })
  }).pipe(Effect.mapError(storeUnavailable("Cannot set up the queue", 'Let Vera create the schema "pgboss".')))
)
