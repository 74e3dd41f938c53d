import type { Waiting } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import { Database } from "../database/Database.ts"
import { Listener } from "../http/Listener.ts"

/**
 * Looks, and looks again after each notification of `topic`, until it sees what it waits for. At the timeout, or when
 * the server begins to stop, it gives what it saw last.
 */
export const lookUntil = Effect.fnUntraced(function* <A, E, R>(
  topic: string,
  timeoutMs: number,
  look: Effect.Effect<A, E, R>,
  isAwaited: (seen: A) => boolean
) {
  const news = yield* (yield* Database).listen(topic)
  const { stopping } = yield* Listener
  const endsAt = performance.now() + timeoutMs
  while (true) {
    const seen = yield* look
    const leftMs = endsAt - performance.now()
    if (isAwaited(seen) || leftMs <= 0) return seen
    const end = Effect.as(Effect.timeoutOption(stopping, leftMs), false)
    if (!(yield* Effect.raceFirst(Effect.as(Queue.takeBetween(news, 1, 1024), true), end))) return seen
  }
}, Effect.scoped)

/** The long poll on a run or a suite run, whose id is its topic. */
export const waitFor = <A extends { readonly finishedAt: string | null; readonly changes: number }, E, R>(
  id: string,
  { timeoutMs = 25_000, after = Number.POSITIVE_INFINITY }: Waiting,
  read: Effect.Effect<A, E, R>
) => lookUntil(id, timeoutMs, read, ({ finishedAt, changes }) => finishedAt !== null || changes > after)
