import type { ChildProcess } from "node:child_process"
import { PassThrough, type Readable, Writable } from "node:stream"
import { splitAt } from "../channel/Message.ts"

export interface CdpMessage<Params = unknown> {
  readonly id?: number
  readonly method?: string
  readonly sessionId?: string
  readonly params: Params
  readonly result?: unknown
}

export interface TapListener {
  /** The events and commands to decode. The others pass through unread. */
  readonly methods: ReadonlySet<string>
  /** Hears the name of every command. */
  readonly onSent?: (method: string, sessionId: string) => void
  /** Returns whether Playwright gets the event too. */
  readonly onEvent: (event: CdpMessage) => boolean
  /** Holds Playwright's command back until the returned promise settles. */
  readonly onCommand: (command: CdpMessage) => Promise<unknown> | undefined
  readonly onClose: () => void
}

/** Far above the ids that Playwright counts up from 1, and within the protocol's 32 bits. */
const firstId = 1_000_000_000
const terminator = Buffer.of(0)

/** Empty for a message of the browser itself. */
const sessionOf = (frame: Buffer) =>
  /"sessionId":"(\w+)"\}$/.exec(frame.toString("latin1", Math.max(0, frame.length - 60)))?.[1] ?? ""

/**
 * Sits in the pipe between Playwright and a Chromium. Vera sends its own commands on Playwright's sessions, so it
 * opens no port, reaches each target before the target runs, and depends on no internals of Playwright.
 */
export class CdpTap {
  private readonly toBrowser: Writable
  private readonly calls = new Map<number, { sessionId?: string | undefined; resume: (result: unknown) => void }>()
  /** Sessions that Playwright knows nothing of. */
  readonly privateSessions = new Set<string>()
  readonly listeners: Array<TapListener> = []
  private lastId = firstId
  private isClosed = false

  constructor(browser: ChildProcess) {
    const fromBrowser = browser.stdio[4] as Readable
    const toPlaywright = new PassThrough()
    this.toBrowser = (browser.stdio[3] as Writable).on("error", () => {})

    const onCommand = splitAt(0, (frame) => {
      const method = /"method":"([^"]+)"/.exec(frame.toString("latin1", 0, 100))?.[1] ?? ""
      for (const listener of this.listeners) listener.onSent?.(method, sessionOf(frame))
      const held = this.tell(method, frame, (listener, command) => listener.onCommand(command)).find(Boolean)
      const forward = () => this.toBrowser.write(Buffer.concat([frame, terminator]))
      if (held) held.then(forward, forward)
      else forward()
    })
    const fromPlaywright = new Writable({
      write: (chunk, _, done) => {
        onCommand(chunk)
        done()
      }
    })

    const isForPlaywright = (frame: Buffer) => {
      const [, id, method] = /^\{"(?:id":(\d+)|method":"([^"]+))/.exec(frame.toString("latin1", 0, 100)) ?? []
      if (id) {
        const call = this.calls.get(Number(id))
        this.calls.delete(Number(id))
        call?.resume((JSON.parse(frame.toString()) as CdpMessage).result)
        return Number(id) < firstId
      }
      const isWanted = this.tell(method ?? "", frame, (listener, event) => listener.onEvent(event)).every(Boolean)
      if (!isWanted || this.privateSessions.size === 0) return isWanted
      return !this.privateSessions.has(sessionOf(frame))
    }
    fromBrowser.on(
      "data",
      splitAt(0, (frame) => isForPlaywright(frame) && toPlaywright.write(Buffer.concat([frame, terminator])))
    )
    fromBrowser.on("error", () => {})
    fromBrowser.on("close", () => {
      this.isClosed = true
      this.abandon(() => true)
      for (const listener of this.listeners) listener.onClose()
      toPlaywright.end()
    })
    Object.assign(browser.stdio, { 3: fromPlaywright, 4: toPlaywright })
  }

  private tell<A>(method: string, frame: Buffer, deliver: (listener: TapListener, message: CdpMessage) => A): Array<A> {
    const listeners = this.listeners.filter((listener) => listener.methods.has(method))
    const message = listeners.length > 0 && JSON.parse(frame.toString())
    return listeners.map((listener) => deliver(listener, message))
  }

  /** Resolves to nothing when the command fails or its target goes away. Without a session, it goes to the browser. */
  send<Result = object>(
    sessionId: string | undefined,
    method: string,
    params: object = {}
  ): Promise<Result | undefined> {
    if (this.isClosed) return Promise.resolve(undefined)
    const id = ++this.lastId
    this.toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`)
    return new Promise((resume) => this.calls.set(id, { sessionId, resume: resume as (result: unknown) => void }))
  }

  /** Calls `onResult` before Playwright gets the result of one of its own commands. */
  overhear<Result>({ id = 0 }: CdpMessage, onResult: (result: Result | undefined) => void): void {
    this.calls.set(id, { resume: onResult as (result: unknown) => void })
  }

  /** Gives up on the commands of sessions that will not answer. */
  abandon(isGone: (sessionId: string | undefined) => boolean): void {
    for (const [id, call] of this.calls) {
      if (!isGone(call.sessionId)) continue
      this.calls.delete(id)
      call.resume(undefined)
    }
  }
}
