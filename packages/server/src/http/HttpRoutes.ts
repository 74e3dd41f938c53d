import * as HttpMiddleware from "@effect/platform/HttpMiddleware"
import * as HttpRouter from "@effect/platform/HttpRouter"
import { makeHandler } from "@effect/platform-node/NodeHttpServer"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { dashboardRouter } from "../dashboard/dashboardRouter.ts"
import { traceViewerRouter } from "../dashboard/traceViewerRouter.ts"
import { mcpRouter } from "../mcp/mcpRouter.ts"
import { Settings } from "../settings/Settings.ts"
import { apiRouter } from "./apiRouter.ts"
import { Listener } from "./Listener.ts"
import { observe } from "./observe.ts"
import { operationRouter } from "./operationRouter.ts"

export const HttpRoutes = Layer.scopedDiscard(
  Effect.gen(function* () {
    const { mode } = yield* Settings
    const router = HttpRouter.concatAll(
      operationRouter,
      ...(mode === "worker" ? [] : [apiRouter, mcpRouter, dashboardRouter, traceViewerRouter])
    )
    const app = yield* observe(yield* HttpRouter.toHttpApp(router))
    // A long poll ends when its client leaves.
    const handler = yield* makeHandler(Effect.interruptible(app))
    yield* (yield* Listener).serve(handler)
  }).pipe(
    HttpRouter.withRouterConfig({ maxParamLength: 4096 }),
    HttpMiddleware.withTracerDisabledWhenEffect(() => true)
  )
)
