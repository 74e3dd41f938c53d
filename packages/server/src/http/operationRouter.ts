import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { hashOf } from "../access/credential.ts"
import { Sql } from "../database/Database.ts"
import { Metrics } from "../operation/Metrics.ts"
import { isExposed, Settings } from "../settings/Settings.ts"

const ok = Response.unsafeJson({ status: "ok" })

const readiness = Effect.flatMap(Sql, (sql) => sql`select 1`).pipe(
  Effect.disconnect,
  Effect.timeout("3 seconds"),
  Effect.mapBoth({ onFailure: () => refuse("unavailable", "The database is not answering."), onSuccess: () => ok })
)

const metrics = Effect.gen(function* () {
  const [settings, registry, { headers }] = [yield* Settings, yield* Metrics, yield* HttpServerRequest]
  const isAllowed = settings.metricsToken
    ? hashOf(headers.authorization ?? "") === hashOf(`Bearer ${settings.metricsToken}`)
    : !isExposed(settings)
  if (!isAllowed) return yield* refuse("unauthenticated", "Send the server's VERA_METRICS_TOKEN as a bearer token.")
  return Response.text(yield* Effect.promise(() => registry.metrics()), { contentType: registry.contentType })
})

/** What every process serves, a worker included. */
export const operationRouter = HttpRouter.empty.pipe(
  HttpRouter.get("/healthz", Effect.succeed(ok)),
  HttpRouter.get("/readyz", readiness),
  HttpRouter.get("/metrics", metrics)
)
