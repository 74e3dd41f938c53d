import { createReadStream } from "node:fs"
import { readdir } from "node:fs/promises"
import type { Socket } from "node:net"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { acceptAt } from "../channel/acceptAt.ts"
import type { Listener } from "../channel/listen.ts"
import { splitAt } from "../channel/Message.ts"
import { within } from "../inside/within.ts"
import { controlAddress, logSuffix } from "./LogEntry.ts"
import { ProcessLog, type ScriptSink } from "./ProcessLog.ts"

/** A server that is stuck for longer is credited as one that died. */
const takeTimeoutMs = 3000

interface Reading {
  readonly log: ProcessLog
  readonly feed: (chunk: Buffer) => void
  offset: number
}

/** The logs of a run's recorded processes, and the means to bring them up to date. */
export class ServerLogs {
  private readonly folder: string
  /** For each process that has greeted, who waits for its next answers. */
  private readonly waiting = new Map<Socket, Array<() => void>>()
  private readonly deaths = new Map<string, number>()
  private readonly readings = new Map<string, Reading>()
  private reading = Promise.resolve()

  constructor(folder: string) {
    this.folder = folder
  }

  /** A process greets with its id, and echoes each line once it has logged its coverage. */
  accept(socket: Socket): void {
    const waiters: Array<() => void> = []
    let id: string | undefined
    socket.on(
      "data",
      splitAt(0x0a, (line) => {
        if (id) return waiters.shift()?.()
        id = line.toString()
        this.waiting.set(socket, waiters)
      })
    )
    socket.on("close", () => {
      if (id) this.deaths.set(id, Date.now())
      this.waiting.delete(socket)
      for (const resume of waiters) resume()
    })
  }

  /** Resolves when every live process has logged what it has done so far. */
  async take(): Promise<void> {
    const answers = [...this.waiting].map(
      ([socket, waiters]) =>
        new Promise<void>((resume) => {
          waiters.push(resume)
          socket.write("\n")
        })
    )
    await within(takeTimeoutMs, Promise.all(answers))
  }

  /** Reads what is new, and gives each process's log by its id. */
  async read(sink: ScriptSink): Promise<Map<string, ProcessLog>> {
    this.reading = this.reading.then(async () => {
      for (const name of (await readdir(this.folder)).filter((it) => it.endsWith(logSuffix))) {
        const id = name.slice(0, -logSuffix.length)
        const log = new ProcessLog()
        const reading = this.readings.get(id) ?? {
          log,
          offset: 0,
          feed: splitAt(0x0a, (line) => log.add(JSON.parse(line.toString()), sink))
        }
        this.readings.set(id, reading)
        for await (const chunk of createReadStream(join(this.folder, name), {
          start: reading.offset,
          highWaterMark: 1 << 20
        })) {
          reading.offset += chunk.length
          reading.feed(chunk)
        }
      }
    })
    await this.reading
    return new Map([...this.readings].map(([id, { log }]) => [id, log]))
  }

  diedAt(id: string): number {
    return this.deaths.get(id) ?? Infinity
  }
}

/** Opens the socket on which recorded processes wait to be asked for their coverage, until the scope closes. */
export const openServerLogs = ({ folder, address }: Listener) => {
  const logs = new ServerLogs(folder)
  return acceptAt(controlAddress(address), (socket) => logs.accept(socket)).pipe(Effect.as(logs))
}
