import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import type { ApiError } from "./ApiError.ts"
import { type Api, api } from "./api.ts"
import { type Connection, callRoute } from "./callRoute.ts"
import type { InputOf, OutputOf, Route, Routes } from "./Route.ts"

type Arguments<R extends Route, Rest extends Array<unknown> = []> =
  Record<never, never> extends InputOf<R> ? [input?: InputOf<R>, ...Rest] : [input: InputOf<R>, ...Rest]

export type ApiClient = {
  readonly [Group in keyof Api]: {
    readonly [Key in keyof Api[Group]]: Api[Group][Key] extends infer R extends Route
      ? (...args: Arguments<R>) => Effect.Effect<OutputOf<R>, ApiError>
      : never
  }
}

export type PromiseApiClient = {
  readonly [Group in keyof Api]: {
    readonly [Key in keyof Api[Group]]: Api[Group][Key] extends infer R extends Route
      ? (...args: Arguments<R, [signal?: AbortSignal]>) => Promise<OutputOf<R>>
      : never
  }
}

const forEachRoute = (make: (route: Route) => unknown): unknown =>
  Record.map<string, Routes, unknown>(api, (group) => Record.map(group, make))

/** A client whose every call goes through `call`, as to use cases in this process. */
export const apiClientOver = (call: (route: Route, input: object) => Effect.Effect<unknown, ApiError>) =>
  forEachRoute(
    (route) =>
      (input = {}) =>
        call(route, input)
  ) as ApiClient

/** `client.projects.get({ projectId })`, and so on for every route. It never retries. */
export const makeApiClient = (connection: Connection) =>
  apiClientOver((route, input) => callRoute(connection, route, input))

/** The same for callers who do not use Effect. A call rejects with an `ApiError`. */
export const createApiClient = (connection: Connection) =>
  forEachRoute(
    (route) =>
      (input = {}, signal?: AbortSignal) =>
        runToPromise(callRoute(connection, route, input), signal)
  ) as PromiseApiClient

/** Every item of a list, page after page. */
export const allPages = <A, E, R>(
  list: (paging: {
    limit: number
    cursor?: string
  }) => Effect.Effect<{ items: ReadonlyArray<A>; nextCursor: string | null }, E, R>
): Effect.Effect<Array<A>, E, R> =>
  Effect.gen(function* () {
    let page = yield* list({ limit: 200 })
    const items = [...page.items]
    while (page.nextCursor !== null) {
      page = yield* list({ limit: 200, cursor: page.nextCursor })
      items.push(...page.items)
    }
    return items
  })
