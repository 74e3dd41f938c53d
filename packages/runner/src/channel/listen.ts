import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import * as Effect from "effect/Effect"
import { acceptAt } from "./acceptAt.ts"
import { type Message, type Reply, readMessages, writeMessage } from "./Message.ts"

export type OnMessage = (message: Message, reply: (reply: Reply) => void) => void

export interface Listener {
  /** A folder that only this user can enter, removed with the scope. */
  readonly folder: string
  readonly address: string
  /** Until this is called, messages wait. */
  readonly subscribe: (onMessage: OnMessage) => void
  readonly broadcast: (reply: Reply) => void
}

/** Opens the local socket that preloaded processes report to. */
export const listen = Effect.gen(function* () {
  const folder = yield* Effect.acquireRelease(
    Effect.promise(() => mkdtemp(join(tmpdir(), "vera-"))),
    (path) => Effect.promise(() => rm(path, { recursive: true, force: true, maxRetries: 3 }))
  )
  const address = process.platform === "win32" ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, "s")
  const waiting: Array<Parameters<OnMessage>> = []
  let deliver: OnMessage = (...delivery) => waiting.push(delivery)
  const sockets = yield* acceptAt(address, (socket) =>
    readMessages<Message>(socket, (message) => deliver(message, (reply) => writeMessage(socket, reply)))
  )
  return {
    folder,
    address,
    subscribe: (onMessage) => {
      deliver = onMessage
      for (const delivery of waiting.splice(0)) onMessage(...delivery)
    },
    broadcast: (reply) => {
      for (const socket of sockets) writeMessage(socket, reply)
    }
  } satisfies Listener
})
