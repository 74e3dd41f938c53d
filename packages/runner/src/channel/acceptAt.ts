import { once } from "node:events"
import { createServer, type Socket } from "node:net"
import * as Effect from "effect/Effect"

/** Takes connections on a local socket until the scope closes, and gives those that are open. */
export const acceptAt = (address: string, onSocket: (socket: Socket) => void) => {
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)))
    onSocket(socket)
  })
  return Effect.acquireRelease(
    Effect.promise(() => once(server.listen(address), "listening")).pipe(Effect.as<ReadonlySet<Socket>>(sockets)),
    () =>
      Effect.sync(() => {
        server.close()
        for (const socket of sockets) socket.destroy()
      })
  )
}
