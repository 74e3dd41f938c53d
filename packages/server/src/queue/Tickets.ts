import type { SqlError } from "@effect/sql/SqlError"
import type { Fragment, Statement } from "@effect/sql/Statement"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

export interface Ticket {
  /** The id of the row that it stands for. A queue holds one ticket for an id. */
  readonly id: string
  /** Higher goes first. */
  readonly priority?: number
  readonly startAfter?: Date
}

/**
 * Queues of ids. A ticket says only that a row needs attention; the row says whether it still does. Every call joins
 * the caller's transaction, so a ticket comes and goes together with the change to its row.
 */
export class Tickets extends Context.Tag("vera/server/Tickets")<
  Tickets,
  {
    /** It makes the queue if need be, and notifies the topic of the queue's name. */
    readonly send: (queue: string, tickets: ReadonlyArray<Ticket>) => Effect.Effect<void, SqlError>
    /**
     * The statement that removes the first tickets that no other transaction has. It can be part of a larger one, in
     * which `only` may count fewer than `most`. With `isDue`, it heeds `startAfter`.
     */
    readonly take: (
      queue: string,
      most: number,
      options?: { readonly only?: Fragment; readonly isDue?: boolean }
    ) => Statement<{ readonly id: string }>
    /** Call it before locking the rows, which is the order that `take` leads to. */
    readonly withdraw: (queue: string, ids: ReadonlyArray<string>) => Effect.Effect<void, SqlError>
  }
>() {}
