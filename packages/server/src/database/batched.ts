import { SqlError } from "@effect/sql/SqlError"
import { isNonEmptyArray, type NonEmptyReadonlyArray, unsafeGet } from "effect/Array"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { Sql } from "./Database.ts"

/** Each size of batch is a statement of its own, whose plan every connection keeps. */
const mostAtOnce = 24

const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))

/** A connection that died without a word must not hold up the batches behind it. */
const timeout = {
  duration: "60 seconds",
  onTimeout: () => new SqlError({ cause: new Error("no answer in a minute"), message: "The statement timed out" })
} as const

/**
 * Lets calls share a statement. Those with the same key that come while one is under way make the next batch, so an
 * idle server waits for nothing and a busy one does less for each. `run` answers in the order of its inputs. Call the
 * result outside any transaction.
 */
export const batched = <Input, Output, R>(
  run: (inputs: NonEmptyReadonlyArray<Input>) => Effect.Effect<ReadonlyArray<Output>, SqlError, R>,
  keyOf: (input: Input) => string = () => ""
) => {
  type Call = { readonly input: Input; readonly answer: Deferred.Deferred<Output, SqlError> }
  const linesOf = new WeakMap<Sql, Map<string, Array<Call>>>()

  const serve = Effect.fnUntraced(function* (lines: Map<string, Array<Call>>, key: string) {
    while (true) {
      yield* nextTurn
      const calls = lines.get(key)?.splice(0, mostAtOnce) ?? []
      const inputs = calls.map(({ input }) => input)
      if (!isNonEmptyArray(inputs)) return lines.delete(key)
      const exit = yield* Effect.exit(Effect.timeoutFail(run(inputs), timeout))
      for (const [at, { answer }] of calls.entries())
        Deferred.unsafeDone(
          answer,
          Exit.map(exit, (outputs) => unsafeGet(outputs, at))
        )
    }
  })

  return Effect.fnUntraced(
    function* (input: Input) {
      const [sql, answer] = [yield* Sql, yield* Deferred.make<Output, SqlError>()]
      const [lines, key] = [linesOf.get(sql) ?? new Map<string, Array<Call>>(), keyOf(input)]
      linesOf.set(sql, lines)
      if (!lines.get(key)?.push({ input, answer })) {
        lines.set(key, [{ input, answer }])
        yield* Effect.forkDaemon(Effect.interruptible(serve(lines, key)))
      }
      return answer
    },
    Effect.uninterruptible,
    Effect.flatten
  )
}
