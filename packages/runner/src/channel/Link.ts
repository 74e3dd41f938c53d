import { connect, type Socket } from "node:net"
import { type Message, type Reply, readMessages, writeMessage } from "./Message.ts"

/** A preloaded process's connection to Vera. It keeps the process alive only during a flush. */
export class Link {
  private readonly socket: Socket
  private readonly flushes = new Map<number, () => void>()
  private lastId = 0

  /** `onStop` is called when Vera interrupts the job, and when Vera is gone. */
  constructor(address: string, onStop: () => void) {
    this.socket = connect(address).unref()
    this.socket.on("error", () => {})
    this.socket.on("close", () => {
      for (const resume of this.flushes.values()) resume()
      onStop()
    })
    readMessages<Reply>(this.socket, (reply) => {
      if (reply.type === "interrupt") return onStop()
      this.flushes.get(reply.id)?.()
      this.flushes.delete(reply.id)
      if (this.flushes.size === 0) this.socket.unref()
    })
  }

  send(message: Message): void {
    writeMessage(this.socket, message)
  }

  /** Resolves once Vera has all that was sent, and has fetched the source maps that it names. */
  flush(): Promise<void> {
    if (this.socket.destroyed) return Promise.resolve()
    const id = ++this.lastId
    this.socket.ref()
    this.send({ type: "flush", id })
    return new Promise((resume) => this.flushes.set(id, resume))
  }
}
