import * as Effect from "effect/Effect"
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
