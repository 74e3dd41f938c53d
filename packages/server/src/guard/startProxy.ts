import { once } from "node:events"
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http"
import { type AddressInfo, connect } from "node:net"
import { type Duplex, pipeline } from "node:stream"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { CheckedTarget } from "./checkedLookup.ts"

export interface ProxyOptions {
  readonly check: (url: URL) => Promise<CheckedTarget>
  readonly onRefusal: (url: URL, error: VeraError) => void
}

const withoutProxyHeaders = (raw: ReadonlyArray<string>): Array<string> =>
  raw.filter((_, index) => !/^proxy-/i.test(raw[index - (index % 2)] ?? ""))

const ignore = () => {}

/**
 * A forward proxy on loopback, and its URL. Redirects, subresources and sockets all pass through it one connection at a
 * time, so each is checked. A refused request has its connection cut: an error page could satisfy a test.
 */
export const startProxy = ({ check, onRefusal }: ProxyOptions): Effect.Effect<string, never, Scope.Scope> => {
  const reach = (client: Duplex, address: string, use: (target: CheckedTarget, url: URL) => void) => {
    if (!URL.canParse(address)) return void client.destroy()
    const url = new URL(address)
    check(url)
      .then((target) => client.destroyed || use(target, url))
      .catch((error) => {
        if (error instanceof VeraError) onRefusal(url, error)
        client.destroy()
      })
  }

  const forward = (incoming: IncomingMessage, response: ServerResponse) =>
    reach(incoming.socket, incoming.url ?? "", (target, url) => {
      const outgoing = request({
        ...target,
        protocol: url.protocol,
        method: incoming.method,
        path: url.pathname + url.search,
        headers: withoutProxyHeaders(incoming.rawHeaders),
        // A pooled socket may have been opened by something that no guard checked.
        agent: false
      })
      outgoing.on("error", () => response.destroy())
      outgoing.on("response", (answer) => {
        const status = answer.statusCode ?? 0
        if (status < 100) return void response.destroy()
        response.sendDate = false
        response.writeHead(status, answer.rawHeaders)
        pipeline(answer, response, ignore)
      })
      response.on("close", () => outgoing.destroy())
      incoming.pipe(outgoing)
    })

  const tunnel = (incoming: IncomingMessage, client: Duplex, head: Buffer) =>
    reach(client, `https://${incoming.url}`, (target) => {
      const upstream = connect({ ...target, noDelay: true }, () => {
        client.write("HTTP/1.1 200 Connection Established\r\n\r\n")
        upstream.write(head)
        pipeline(client, upstream, client, ignore)
      })
      upstream.on("error", () => client.destroy())
      client.on("close", () => upstream.destroy())
    })

  const sockets = new Set<Duplex>()
  const server = createServer({ maxHeaderSize: 256 * 1024, requestTimeout: 0 }, forward)
  server.on("connect", tunnel)
  server.on("connection", (socket) => {
    sockets.add(socket)
    socket.on("error", ignore).on("close", () => sockets.delete(socket))
  })

  return Effect.acquireRelease(
    Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
    () =>
      Effect.sync(() => {
        server.close()
        for (const socket of sockets) socket.destroy()
      })
  ).pipe(Effect.map(() => `http://127.0.0.1:${(server.address() as AddressInfo).port}`))
}
