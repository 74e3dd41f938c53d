import { hash } from "node:crypto"
import { suggestNames } from "@vera/core"
import { canonical } from "@vera/core/plain"
import { invalidInput, refuseDeepNesting } from "@vera/sdk/api"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Runtime from "effect/Runtime"
import * as Schema from "effect/Schema"
import type { Reply } from "../reply/Reply.ts"
import { type Change, isWrite, type Tool } from "../Tool.ts"
import type { Answer } from "./Toolbox.ts"
import { type Failure, invalid, refusalOf, ToolError } from "./ToolError.ts"
import type { Unanswered } from "./Unanswered.ts"

export const decodeArguments = (tool: Tool, args: Readonly<Record<string, unknown>>) =>
  Effect.gen(function* () {
    yield* refuseDeepNesting(args)
    const stray = Object.keys(args).find((name) => !Object.hasOwn(tool.fields, name))
    if (stray !== undefined) {
      const advice = suggestNames(stray, Object.keys(tool.fields), "It takes none.")
      return yield* invalid(`${tool.name} has no argument "${stray.slice(0, 100)}". ${advice}`)
    }
    // Some models write null for what they leave out. A null role is nobody.
    const given = Object.fromEntries(Object.entries(args).filter(([name, value]) => value !== null || name === "role"))
    return yield* Effect.mapError(Schema.decodeUnknown(tool.input, { onExcessProperty: "error" })(given), invalidInput)
  })

/** Whose calls these are, and where their resends are told from new calls. */
export interface Caller {
  readonly id: string
  readonly unanswered: Unanswered
}

const isChange = (outcome: Reply | Change): outcome is Change => Effect.isEffect(outcome.apply)

const writing = new Map<string, Fiber.RuntimeFiber<Reply, Failure>>()

/** A write goes on to its end when its caller leaves, and its twin shares the outcome. */
const writeOnce = (digest: string, write: Effect.Effect<Reply, Failure>) =>
  Effect.flatMap(Effect.runtime(), (runtime) => {
    const earlier = writing.get(digest)
    if (earlier) return Fiber.join(earlier)
    const fiber = Runtime.runFork(runtime, write)
    writing.set(digest, fiber)
    fiber.addObserver(() => writing.delete(digest))
    return Fiber.join(fiber)
  })

/** Runs a tool's body under the confirm rule, and so that a resent call starts nothing twice. */
export const perform = (
  tool: Tool,
  input: { readonly confirm?: boolean; readonly idempotencyKey?: string },
  caller: Caller,
  body: (key: string) => Effect.Effect<Reply | Change, Failure>
): Effect.Effect<Reply, Failure> => {
  const digest = hash("sha256", canonical([caller.id, tool.name, { ...input, timeoutMs: 0 }]))
  const answer = (key: string) =>
    Effect.flatMap(body(key), (outcome): Effect.Effect<Reply, Failure> => {
      if (!isChange(outcome)) return Effect.succeed(outcome)
      if (input.confirm === true) return outcome.apply
      const next = "Nothing has changed. Show the user this preview, and after their yes call again with confirm: true."
      return Effect.succeed({ status: "preview", preview: outcome.preview, next })
    })
  if (isWrite(tool) && input.confirm === true) return writeOnce(digest, answer(digest))
  if (tool.kind !== "run") return answer(digest)
  // A model that kept its key after an edit would take the old verdict for a new one.
  const keyed = "This idempotencyKey always gives this run. After a change, use another key or none."
  if (input.idempotencyKey !== undefined) return Effect.map(answer(digest), (reply) => ({ ...reply, note: keyed }))
  return Effect.gen(function* () {
    const { key, isResent } = yield* caller.unanswered.enter(digest)
    const reply = yield* Effect.onExit(answer(key), (exit) =>
      Exit.isInterrupted(exit) ? Effect.void : caller.unanswered.leave(digest, key)
    )
    const resent = "This is the run of an identical call that got no answer. Call again for a new run."
    return isResent ? { ...reply, resent } : reply
  })
}

export const toAnswer = (work: Effect.Effect<Reply, Failure>): Effect.Effect<Answer> =>
  Effect.match(work, {
    onSuccess: (reply) => ({ reply, isError: false }),
    onFailure: (error) => ({ reply: refusalOf(error), isError: true })
  })

/** The cause goes to the log alone, since nothing has masked it. */
export const orInternal = (tool: Tool, work: Effect.Effect<Answer>): Effect.Effect<Answer> =>
  Effect.catchAllDefect(work, (defect) =>
    Effect.zipRight(
      Effect.logError(`${tool.name} failed`, Cause.die(defect)),
      toAnswer(new ToolError({ code: "internal", message: "Vera failed. Its log has the cause." }))
    )
  )
