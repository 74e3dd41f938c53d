import { randomUUID } from "node:crypto"
import { RouteNotFound } from "@effect/platform/HttpServerError"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { toIncomingMessage } from "@effect/platform-node/NodeHttpServerRequest"
import { type ApiError, apiPrefix, refuse } from "@vera/sdk/api"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { Histogram } from "prom-client"
import { Metrics } from "../operation/Metrics.ts"
import { errorResponse } from "./respond.ts"

/** What a handler adds to its request's line in the log. A request without a `route` is logged only for debugging. */
export class RequestNotes extends Context.Tag("vera/server/RequestNotes")<
  RequestNotes,
  { readonly requestId: string; route?: string; workspaceId?: string; code?: string }
>() {}

const noSuchRoute = () =>
  refuse("route_not_found", `There is no such route, or not for this method. ${apiPrefix}/openapi.json lists them all.`)

/** Makes every outcome a response, every error JSON with a code, and each request a log line and a measurement. */
export const observe = <R>(app: Effect.Effect<Response.HttpServerResponse, ApiError | RouteNotFound, R>) =>
  Effect.map(Metrics, (registry) => {
    const durations = new Histogram({
      name: "vera_http_request_duration_seconds",
      help: "Time until the response begins",
      labelNames: ["route", "status"],
      registers: [registry]
    })
    return Effect.gen(function* () {
      const request = yield* HttpServerRequest
      const startMs = performance.now()
      const notes: RequestNotes["Type"] = { requestId: randomUUID() }
      const response = yield* app.pipe(
        Effect.provideService(RequestNotes, notes),
        Effect.catchAllDefect((defect) =>
          Effect.zipRight(
            Effect.annotateLogs(Effect.logError("request failed", Cause.die(defect)), notes),
            refuse("internal", `The server failed. Its log has the cause, under request ${notes.requestId}.`)
          )
        ),
        Effect.catchAll((error) => {
          const refusal = error instanceof RouteNotFound ? noSuchRoute() : error
          notes.code = refusal.code
          // What is left of the body is dropped, so that a client that is still sending reads the refusal.
          toIncomingMessage(request).resume()
          return errorResponse(refusal)
        })
      )
      const { status } = response
      const durationMs = Math.round((performance.now() - startMs) * 10) / 10
      durations.observe({ route: notes.route ?? "other", status }, durationMs / 1000)
      const log = notes.route ? Effect.logInfo : Effect.logDebug
      yield* Effect.annotateLogs(log("request"), { ...notes, method: request.method, status, durationMs })
      return Response.setHeaders(response, {
        "x-request-id": notes.requestId,
        "x-content-type-options": "nosniff",
        "cache-control": response.headers["cache-control"] ?? "no-store"
      })
    })
  })
