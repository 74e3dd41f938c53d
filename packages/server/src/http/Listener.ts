import { once } from "node:events"
import { createServer, type RequestListener } from "node:http"
import type { AddressInfo } from "node:net"
import type { Duplex } from "node:stream"
import { longestUploadMs, reasonOf, refuse } from "@vera/sdk/api"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { misconfigured, Settings } from "../settings/Settings.ts"

/** The server's socket. */
export class Listener extends Context.Tag("vera/server/Listener")<
  Listener,
  {
    /** Where this process listens. */
    readonly url: string
    /** What links start with. */
    readonly publicUrl: string
    /** Completes when shutdown begins. A long poll races it, so as to hold nothing up. */
    readonly stopping: Effect.Effect<void>
    /** When the scope closes, requests in flight get `shutdownSeconds` to finish. */
    readonly serve: (handler: RequestListener) => Effect.Effect<void, never, Scope.Scope>
  }
>() {}

/** What Node refuses before any handler sees it gets a code too. */
const refuseUnreadable = (error: NodeJS.ErrnoException, socket: Duplex) => {
  if (!error.code?.startsWith("HPE_") || !socket.writable) return void socket.destroy()
  const { status, code, message } =
    error.code === "HPE_HEADER_OVERFLOW"
      ? refuse("headers_too_large", "The URL and headers are over the limit of 16 KiB.")
      : refuse("invalid_request", "The request is not valid HTTP.")
  const body = JSON.stringify({ code, message })
  const head = `HTTP/1.1 ${status} Refused\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\nconnection: close`
  socket.end(`${head}\r\n\r\n${body}`, () => socket.destroy())
}

export const NodeListener = Layer.scoped(
  Listener,
  Effect.gen(function* () {
    const { host, port, publicUrl, shutdownSeconds } = yield* Settings
    const stopping = yield* Deferred.make<void>()
    const handler = yield* Deferred.make<RequestListener>()
    // Longer than the idle time of common load balancers, which would otherwise reuse a connection as it closes.
    const server = createServer({ keepAliveTimeout: 75_000, requestTimeout: longestUploadMs })
    // A request that comes while the rest is starting waits for it.
    const hold: RequestListener = (request, response) =>
      Effect.runFork(Effect.map(handler, (handle) => handle(request, response)))
    server.on("request", hold)
    server.on("clientError", refuseUnreadable)
    const closed = new Promise((resolve) => server.once("close", resolve))
    yield* Effect.acquireRelease(
      Effect.tryPromise({
        try: () => once(server.listen(port, host), "listening"),
        catch: (cause) =>
          misconfigured(`Cannot listen on ${host}:${port}: ${reasonOf(cause)}. Choose another --port or --host.`)
      }),
      () => Effect.sync(() => server.close().closeAllConnections())
    )
    const bound = server.address() as AddressInfo
    const name = /^(0\.0\.0\.0|::)$/.test(host) ? "localhost" : host.includes(":") ? `[${host}]` : host
    const url = `http://${name}:${bound.port}`

    const drain = Effect.gen(function* () {
      yield* Deferred.succeed(stopping, undefined)
      server.close()
      const closeIdle = Effect.forever(
        Effect.delay(
          Effect.sync(() => server.closeIdleConnections()),
          "20 millis"
        )
      )
      yield* Effect.promise(() => closed).pipe(
        Effect.raceFirst(closeIdle),
        Effect.timeoutOption(shutdownSeconds * 1000),
        Effect.interruptible
      )
      server.closeAllConnections()
    })
    return {
      url,
      publicUrl: publicUrl ?? url,
      stopping,
      serve: (handle) =>
        Effect.acquireRelease(
          Effect.suspend(() => {
            server.off("request", hold).on("request", handle)
            return Effect.asVoid(Deferred.succeed(handler, handle))
          }),
          () => drain
        )
    }
  })
)
