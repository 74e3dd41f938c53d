import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { type ApiError, refuse } from "./ApiError.ts"

const deepestNesting = 64

const isTooDeep = (value: unknown, room: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (room === 0 || Object.values(value).some((it) => isTooDeep(it, room - 1)))

/** Call it before anything walks a request's JSON, which could otherwise overflow the stack. */
export const refuseDeepNesting = (input: unknown): Effect.Effect<void, ApiError> =>
  isTooDeep(input, deepestNesting)
    ? refuse("invalid_request", `The body nests deeper than ${deepestNesting} levels.`)
    : Effect.void

/** A replacer for `JSON.stringify`, with which equal requests have equal texts. */
export const inKeyOrder = (_: string, value: unknown) =>
  Predicate.isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
