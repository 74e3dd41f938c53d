import { SqlError } from "@effect/sql/SqlError"
import type { VeraError } from "@vera/core"
import { ApiError, ApiErrorCode, type InputOf, type OutputOf, type Route, type Routes, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import type { YieldWrap } from "effect/Utils"
import { auditCall } from "../audit/writeAudit.ts"
import { Sql } from "../database/Database.ts"
import { diskFull, refusalOf } from "../database/refusalOf.ts"
import type { Services } from "../Services.ts"
import { type CallerOf, denial } from "./Principal.ts"

type Failure = ApiError | SqlError | VeraError

type Body<R extends Route> = (
  caller: CallerOf<R["access"]>,
  input: InputOf<R>
) => Generator<YieldWrap<Effect.Effect<unknown, Failure, Services>>, OutputOf<R>, never>

/** It takes decoded input, and enforces its route's rights and audit whoever calls it. */
export interface UseCase<R extends Route = Route> {
  (caller: CallerOf<R["access"]>, input: InputOf<R>): Effect.Effect<OutputOf<R>, ApiError, Services>
  readonly route: R
}

const refusalFor = (error: Failure): Effect.Effect<never, ApiError> => {
  if (error instanceof ApiError) return Effect.fail(error)
  if (error instanceof SqlError) {
    const refusal = refusalOf(error)
    if (refusal?.code === "unavailable") return Effect.zipRight(Effect.logWarning("database error", error), refusal)
    return refusal ?? Effect.die(error)
  }
  if (Schema.is(ApiErrorCode)(error.code)) return refuse(error.code, error.message)
  if (error.code !== "store_unavailable") return refuse("invalid_request", error.message)
  // Its message names the server's own paths and hosts.
  const refusal = /^(ENOSPC|EDQUOT)$/.test(Object(error.cause).code)
    ? diskFull()
    : refuse("unavailable", "The server cannot reach its storage. Try again shortly.")
  return Effect.zipRight(Effect.logError(error.message), refusal)
}

/** Turns what the database and the libraries fail with into what a caller is told. */
export const asRefusals = <A, R>(effect: Effect.Effect<A, Failure, R>): Effect.Effect<A, ApiError, R> =>
  effect.pipe(
    // A commit or a rollback that fails is a defect.
    Effect.catchAllDefect((defect) => (defect instanceof SqlError ? Effect.fail(defect) : Effect.die(defect))),
    Effect.catchAll(refusalFor)
  )

const useCase = (route: Route, body: Body<Route>): UseCase => {
  const call = (caller: CallerOf<Route["access"]>, input: unknown) =>
    Effect.suspend(() => {
      const refusal = denial(route, caller)
      if (refusal) return Effect.fail(refusal)
      const work = Effect.gen(() => body(caller, input))
      const audited = route.isAudited ? Effect.tap(work, (output) => auditCall(route, caller, input, output)) : work
      return asRefusals(route.isAtomic ? Effect.flatMap(Sql, (sql) => sql.withTransaction(audited)) : audited)
    })
  return Object.assign(call, { route })
}

/**
 * The use cases of a group of the contract. A body runs only for a caller with the route's rights; unless the route
 * says otherwise, a write runs in one transaction with its audit entry.
 */
export const implement = <Group extends Routes>(
  routes: Group,
  bodies: { readonly [Key in keyof Group]: Body<Group[Key]> }
) =>
  Record.map<string, Route, unknown>(routes, (route, key) => useCase(route, Object(bodies)[key])) as {
    readonly [Key in keyof Group]: UseCase<Group[Key]>
  }
