import { ErrorCode, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { ApiError } from "../api/ApiError.ts"
import { oneLine } from "../report/printable.ts"
import { persist, within } from "../worker/persist.ts"

/** The server's own words say what to do. Its code stays in them, since the manual lists causes by code. */
export const toVeraError = (error: ApiError | VeraError): VeraError => {
  if (error._tag === "VeraError") return error
  const { code, status } = error
  const message = oneLine(error.message, 1000)
  return new VeraError({
    code: Schema.is(ErrorCode)(code) ? code : code === "not_found" ? "usage" : "server_refused",
    message: code === "server_unreachable" ? message : `The server answered ${status} ${code}: ${message}`
  })
}

/** One call, which a silent server cannot hold up for long. */
export const ask = <A>(call: Effect.Effect<A, ApiError>, timeoutMs = 30_000): Effect.Effect<A, VeraError> =>
  Effect.mapError(within(call, timeoutMs), toVeraError)

/** A call that is safe to repeat, and is repeated while the server restarts. */
export const insist = <A>(call: Effect.Effect<A, ApiError>, patienceMs = 60_000): Effect.Effect<A, VeraError> =>
  Effect.mapError(persist(within(call, 60_000), patienceMs), toVeraError)
