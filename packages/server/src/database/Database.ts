import { SqlClient } from "@effect/sql/SqlClient"
import type { SqlError } from "@effect/sql/SqlError"
import { unsafeFragment } from "@effect/sql/Statement"
import { VeraError } from "@vera/core"
import { reasonOf } from "@vera/sdk/api"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import { camelToSnake, snakeToCamel } from "effect/String"
import type { YieldWrap } from "effect/Utils"

/**
 * `const sql = yield* Sql`. Result columns come back in camel case, times as ISO strings and `bigint`s as numbers.
 * Pass JSON as a string. A `json` column holds any string; `jsonb` and `text` refuse NUL.
 */
export const Sql = SqlClient
export type Sql = SqlClient

/** What a database adapter gives besides `Sql`. */
export class Database extends Context.Tag("vera/server/Database")<
  Database,
  {
    /** The embedded one has one connection: while a transaction is open, every other query waits. */
    readonly kind: "embedded" | "postgres"
    /**
     * The payloads of a topic's notifications from now on. They are hints to look at the tables again: after a lost
     * connection an empty one stands for all that were missed, and a slow reader loses the oldest.
     */
    readonly listen: (topic: string) => Effect.Effect<Queue.Dequeue<string>, never, Scope.Scope>
    /** Fails when the database has stopped in a way that only a new start mends. */
    readonly crashed: Effect.Effect<never, VeraError>
    /** No other process of the server is connected. */
    readonly isAlone: Effect.Effect<boolean, SqlError>
  }
>() {}

/** Runs a generator in one transaction, or inside one in a savepoint. */
export const atomically = <Yielded extends YieldWrap<Effect.Effect<unknown, unknown, unknown>>, A>(
  body: () => Generator<Yielded, A, never>
) => Effect.flatMap(Sql, (sql) => sql.withTransaction(Effect.gen(body)))

export const planOnceMark = "/* plan once */"

/**
 * At the start of a statement, it has each connection to Postgres keep the plan. It is for the few statements that run
 * all the time, and whose best plan is the same for any values.
 */
export const planOnce = unsafeFragment(planOnceMark)

export const channel = "vera"

/** Tells every process that listens to `topic`. Inside a transaction, it does so on commit. */
export const notify = (topic: string, payload = ""): Effect.Effect<void, SqlError, Sql> =>
  Effect.flatMap(Sql, (sql) => Effect.asVoid(sql`select pg_notify(${channel}, ${`${topic} ${payload}`})`))

/** Hands the messages of the one channel to each topic's listeners. */
export const makeTopics = () => {
  const listeners = new Map<string, Set<Queue.Queue<string>>>()
  return {
    deliver(message: string) {
      const space = message.indexOf(" ")
      for (const queue of listeners.get(message.slice(0, space)) ?? []) queue.unsafeOffer(message.slice(space + 1))
    },
    wakeAll() {
      for (const queues of listeners.values()) for (const queue of queues) queue.unsafeOffer("")
    },
    listen: (topic: string) =>
      Effect.acquireRelease(
        Effect.tap(Queue.sliding<string>(1024), (queue) => {
          listeners.set(topic, (listeners.get(topic) ?? new Set()).add(queue))
        }),
        (queue) =>
          Effect.sync(
            () => listeners.get(topic)?.delete(queue) && listeners.get(topic)?.size === 0 && listeners.delete(topic)
          )
      )
  }
}

export const naming = { transformQueryNames: camelToSnake, transformResultNames: snakeToCamel, transformJson: false }

const [int8, timestamptz] = [20, 1184]
/** By type id, so that both adapters give the same values. */
export const parsers: Record<number, (text: string) => unknown> = {
  [int8]: Number,
  [timestamptz]: (text) => (/^\d{4}-/.test(text) ? new Date(text).toISOString() : text)
}

export const storeUnavailable = (what: string, advice: string) => (cause: unknown) =>
  new VeraError({ code: "store_unavailable", message: `${what}: ${reasonOf(cause)}. ${advice}`, cause })
