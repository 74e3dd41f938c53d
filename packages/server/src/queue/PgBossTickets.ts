import { SqlError } from "@effect/sql/SqlError"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Runtime from "effect/Runtime"
import PgBoss from "pg-boss"
import { notify, Sql, storeUnavailable } from "../database/Database.ts"
import { Tickets } from "./Tickets.ts"

/** A ticket is deleted as it is taken, so there is nothing for pg-boss to expire or archive. */
const bossOn = (db: PgBoss.Db) => new PgBoss({ db, supervise: false, schedule: false })

export const PgBossTickets = Layer.effect(
  Tickets,
  Effect.gen(function* () {
    const sql = yield* Sql

    /** Gives pg-boss the connection of the calling fiber, and brings back the errors that its `fetch` swallows. */
    const through = <A>(call: (db: PgBoss.Db) => Promise<A>): Effect.Effect<A, SqlError> =>
      Effect.flatMap(Effect.runtime(), (runtime) => {
        let failure: unknown
        const executeSql: PgBoss.Db["executeSql"] = async (text, values = []) => {
          const parameters = values.map((value) => value ?? null)
          const exit = await Runtime.runPromiseExit(runtime, sql.unsafe(text, parameters).withoutTransform)
          if (Exit.isSuccess(exit)) return { rows: [...(exit.value ?? [])] }
          failure = Cause.squash(exit.cause)
          throw failure
        }
        return Effect.tryPromise({
          try: () => call({ executeSql }).then((value) => (failure ? Promise.reject(failure) : value)),
          catch: (cause) => (failure instanceof SqlError ? failure : new SqlError({ cause, message: "pg-boss failed" }))
        })
      }).pipe(Effect.uninterruptible)

    const inTurn = <A>(change: Effect.Effect<A, SqlError>) =>
      sql.withTransaction(Effect.zipRight(sql`select pg_advisory_xact_lock(hashtext('vera queues'))`, change))

    // pg-boss's own script commits, which ends the transaction that holds the lock once the script is done.
    yield* inTurn(through((db) => bossOn(db).start()))
    // Without this index, each fetch sorts every waiting ticket.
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

    const withdraw: Tickets["Type"]["withdraw"] = (queue, ids) =>
      ids.length === 0 ? Effect.void : through((db) => boss.deleteJob(queue, [...ids], { db }))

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
      take: Effect.fnUntraced(function* (queue, when) {
        const [job] = yield* through((db) => boss.fetch(queue, { db, ignoreStartAfter: when !== "due" }))
        if (job) yield* withdraw(queue, [job.id])
        return job?.id
      }),
      withdraw
    })
  }).pipe(Effect.mapError(storeUnavailable("Cannot set up the queue", 'Let Vera create the schema "pgboss".')))
)
